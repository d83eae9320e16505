package dev.rivumi.sandbox.docker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContainerPolicyTest {
    private static final SandboxSpec SPEC = SandboxSpec.builder()
            .id("a")
            .label("app", "x")
            .memoryBytes(1 << 30)
            .diskBytes(1 << 20)
            .cpus(0.5)
            .build();
    private static final ResolvedImage IMAGE =
            new ResolvedImage("an-id", ImageName.parse("image"), Map.of(), List.of("/data/"));
    private static final EngineRuntimes PLAIN = new EngineRuntimes(Engine.JSON.createObjectNode());

    private final ContainerPolicy policy =
            new ContainerPolicy(SPEC, IMAGE, DockerSettings.parse(Map.of("runtime", "crun")), false);
    private final JsonNode description = Engine.JSON.valueToTree(policy.container());
    private final ObjectNode accepted = (ObjectNode) description.get("HostConfig");

    @Test
    void asksForExactlyThis() throws IOException {
        assertThat(Engine.JSON.readTree(description.toString())).isEqualTo(Engine.JSON.readTree("""
                {"Image": "an-id", "Entrypoint": ["/.rivumi/guest", "serve"], "Cmd": [], "User": "1000:1000",
                 "WorkingDir": "/", "Hostname": "localhost", "Healthcheck": {"Test": ["NONE"]}, "StopSignal": "SIGKILL",
                 "Labels": {"dev.rivumi.sandbox": "a", "dev.rivumi.label.app": "x"},
                 "OpenStdin": true, "StdinOnce": true, "AttachStdin": true, "AttachStdout": true, "AttachStderr": true,
                 "HostConfig": {
                   "NetworkMode": "none", "IpcMode": "private", "CapDrop": ["ALL"], "SecurityOpt": ["no-new-privileges"],
                   "LogConfig": {"Type": "none"}, "Init": false, "AutoRemove": true, "ReadonlyRootfs": true,
                   "Mounts": [{"Type": "volume", "Target": "/.rivumi", "VolumeOptions": {"NoCopy": true}}],
                   "Tmpfs": {
                     "/data": "rw,exec,nosuid,nodev,size=1048576,uid=1000,gid=1000",
                     "/workspace": "rw,exec,nosuid,nodev,size=1048576,mode=755,uid=1000,gid=1000",
                     "/home/sandbox": "rw,exec,nosuid,nodev,size=1048576,mode=755,uid=1000,gid=1000",
                     "/tmp": "rw,exec,nosuid,nodev,size=1048576,mode=1777,uid=1000,gid=1000",
                     "/run/rivumi": "rw,noexec,nosuid,nodev,size=4194304,mode=700,uid=1000,gid=1000"},
                   "ShmSize": 1048576, "Memory": 1073741824, "MemorySwap": 1073741824, "PidsLimit": 520,
                   "CpuPeriod": 100000, "CpuQuota": 50000, "Runtime": "crun"}}
                """));
    }

    @ParameterizedTest
    @CsvSource({
        "MEMORY_LIMIT, Your kernel does not support swap limit capabilities", "MEMORY_LIMIT, No memory limit support",
        "PROCESS_LIMIT, PIDs limit discarded", "CPU_LIMIT, CPU period/quota discarded"
    })
    void aLimitThatIsWarnedAboutIsNotEnforced(Protection limit, String warning) {
        assertLosesOnly(
                limit,
                policy.enforced(List.of(), description, PLAIN),
                policy.enforced(List.of(warning), description, PLAIN));
    }

    @ParameterizedTest
    @CsvSource({
        "MEMORY_LIMIT, Memory",
        "MEMORY_LIMIT, MemorySwap",
        "PROCESS_LIMIT, PidsLimit",
        "CPU_LIMIT, CpuQuota",
        "EGRESS_DENIED, NetworkMode",
        "DISK_LIMIT, ReadonlyRootfs"
    })
    void whatTheEngineDroppedInSilenceIsNotEnforced(Protection protection, String field) {
        Set<Protection> before = policy.enforced(List.of(), description, PLAIN);
        accepted.remove(field);

        assertLosesOnly(protection, before, policy.enforced(List.of(), description, PLAIN));
    }

    @Test
    void anIgnoredRuntimeOrALoggedStreamIsRefused() {
        accepted.putObject("LogConfig").put("Type", "journald");
        assertThatThrownBy(() -> policy.enforced(List.of(), description, PLAIN)).hasMessageContaining("would log");
        accepted.put("Runtime", "oci");
        assertThatThrownBy(() -> policy.enforced(List.of(), description, PLAIN)).hasMessageContaining("runtime crun");
    }

    @ParameterizedTest
    @CsvSource({"runsc, false", "safe, false", "oci, false", "runc, true"})
    void gvisorUnderAnyNameHasNoProcessLimit(String runtime, boolean limited) throws IOException {
        EngineRuntimes runtimes = new EngineRuntimes(Engine.JSON.readTree("""
                {"DefaultRuntime": "safe", "Runtimes": {"safe": {"path": "/usr/bin/runsc"}, "runc": {"path": "runc"}}}"""));
        accepted.put("Runtime", runtime);

        Set<Protection> enforced = new ContainerPolicy(SPEC, IMAGE, DockerSettings.parse(Map.of()), false)
                .enforced(List.of(), description, runtimes);

        assertThat(enforced.contains(Protection.PROCESS_LIMIT)).isEqualTo(limited);
    }

    private static void assertLosesOnly(Protection lost, Set<Protection> before, Set<Protection> after) {
        assertThat(before.stream().filter(protection -> !after.contains(protection)))
                .containsExactly(lost);
    }
}
