package dev.rivumi.config;

import dev.rivumi.config.internal.Quantities;
import dev.rivumi.gateway.Egress;
import dev.rivumi.runtime.Environment;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a sandbox holds, what it may reach, and which checks may run in it.
 *
 * @param image The image, on backends that have one.
 * @param mounts The paths of this machine that sandboxes may read.
 * @param variables Variables for every command. Sandboxed code can read them, so give no secret.
 * @param labels Labels for its sandboxes.
 * @param memory The memory limit. The default is 4GB.
 * @param disk The size of each writable folder. The default is 2GB.
 * @param cpus How many processors' worth of time a sandbox may use. The default is 2.
 * @param maxProcesses The limit on processes and threads. The default is 512.
 * @param lifetime How long after its creation a sandbox ends by itself. The default is 24h.
 * @param require Further protections without which runs are refused.
 * @param allowWithout Protections that a sandbox may lack, though they are required by default.
 * @param checks The checks that requests may name here, besides the policy's.
 * @param checkParameters Names that stand in those checks for any value that matches their pattern.
 * @param testReports Where a test runner that Rivumi does not know leaves JUnit XML.
 * @param routes The package repositories and other services that sandboxes may use.
 * @param egress The hosts that sandboxes may reach, and the caps on all their traffic.
 * @param setup What installs a run's dependencies.
 * @param services The servers that run beside the agent and the checks, in the order in which they start.
 * @param warmSandboxes How many unused sandboxes each host keeps ready. The default is none.
 * @param maxWarmAge The age at which an unused sandbox is replaced. The default is 30m.
 */
public record EnvironmentSettings(
        @Nullable String image,
        @Nullable List<MountSettings> mounts,
        @Nullable Map<String, String> variables,
        @Nullable Map<String, String> labels,
        @Nullable String memory,
        @Nullable String disk,
        @Nullable Double cpus,
        @Nullable Integer maxProcesses,
        @Nullable String lifetime,
        @Nullable List<Protection> require,
        @Nullable List<Protection> allowWithout,
        @Nullable List<String> checks,
        @Nullable Map<String, String> checkParameters,
        @Nullable List<String> testReports,
        @Nullable List<RouteSettings> routes,
        @Nullable EgressSettings egress,
        @Nullable SetupSettings setup,
        @Nullable List<ServiceSettings> services,
        @Nullable Integer warmSandboxes,
        @Nullable String maxWarmAge) {

    Environment toEnvironment(String name, SettingPath at) {
        Environment.Builder builder =
                Environment.builder(name).sandbox(toSpec(at)).egress(toEgress(at));
        AllowedChecks.allow(at, checks, checkParameters, builder::allowCheck, builder::allowCheck);
        at.set("test-reports", testReports, patterns -> builder.testReports(patterns.toArray(String[]::new)));
        at.set("setup", setup, given -> builder.setup(given.toSetup(at.at("setup"))));
        at.each("services", services, (item, service) -> builder.service(service.toService(item)));
        at.set("warm-sandboxes", warmSandboxes, builder::warmSandboxes);
        at.set("max-warm-age", maxWarmAge, age -> builder.maxWarmAge(Quantities.duration(age)));
        return builder.build();
    }

    private SandboxSpec toSpec(SettingPath at) {
        SandboxSpec.Builder spec = SandboxSpec.builder();
        at.set("image", image, spec::image);
        at.each("mounts", mounts, (item, mount) -> spec.mount(mount.toMount(item)));
        at.entries("variables", variables, spec::variable);
        at.entries("labels", labels, spec::label);
        at.set("memory", memory, size -> spec.memoryBytes(Quantities.bytes(size)));
        at.set("disk", disk, size -> spec.diskBytes(Quantities.bytes(size)));
        at.set("cpus", cpus, spec::cpus);
        at.set("max-processes", maxProcesses, spec::maxProcesses);
        at.set("lifetime", lifetime, time -> spec.lifetime(Quantities.duration(time)));
        // What is required wins over what may be lacking.
        at.each("allow-without", allowWithout, (item, protection) -> spec.allowWithout(protection));
        at.each("require", require, (item, protection) -> spec.require(protection));
        return spec.build();
    }

    private Egress toEgress(SettingPath at) {
        Egress all = egress == null ? Egress.none() : egress.toEgress(at.at("egress"));
        return at.fold(all, "routes", routes, (item, soFar, route) -> soFar.withRoute(route.toRoute(item)));
    }

    /** Leaves out the variables, into which a placeholder may have put anything. */
    @Override
    public String toString() {
        return "EnvironmentSettings[image=" + image + ", routes=" + routes + "]";
    }
}
