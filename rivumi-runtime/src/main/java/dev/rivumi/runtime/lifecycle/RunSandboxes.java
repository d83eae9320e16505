package dev.rivumi.runtime.lifecycle;

import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.runtime.sandboxes.Role;
import dev.rivumi.runtime.sandboxes.Uplink;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Gives the phases of one attempt their sandboxes: recorded, created, filled with files, and destroyed in any case. */
final class RunSandboxes {
    /** Time for the steps around the commands, before a sandbox ends by itself. */
    private static final Duration LIFETIME_MARGIN = Duration.ofMinutes(30);

    private final Set<Protection> protections = EnumSet.allOf(Protection.class);
    private @Nullable Uplink previous;
    private boolean allDestroyed = true;

    /** @param time how long its commands may take */
    <T> T use(Job job, Role role, Duration time, Iterable<SandboxFile> files, BiFunction<Sandbox, Uplink, T> work) {
        job.steps().throwIfStopped();
        HeldSandbox held = job.services()
                .sandboxes()
                .hold(role, job.services().offer().blueprint(job.request()), job.claim(), time.plus(LIFETIME_MARGIN));
        if (previous != null) {
            held.uplink().shareCapsWith(previous);
        }
        previous = held.uplink();
        try {
            Sandbox sandbox = job.steps().call("create the sandbox", () -> Steps.patiently(held::create));
            protections.retainAll(sandbox.protections());
            job.result().protections(protections.stream().map(Protection::id).toList());
            sandbox.imageDigest().ifPresent(job.result()::imageDigest);
            job.steps().run("put the files in the sandbox", () -> sandbox.write(files));
            job.log()
                    .add(
                            RunEvent.SANDBOX_READY,
                            "The " + role.id() + " sandbox is ready.",
                            Map.of("role", role.id(), "sandbox", sandbox.id()));
            return work.apply(sandbox, held.uplink());
        } finally {
            allDestroyed &= held.destroy();
        }
    }

    boolean allDestroyed() {
        return allDestroyed;
    }
}
