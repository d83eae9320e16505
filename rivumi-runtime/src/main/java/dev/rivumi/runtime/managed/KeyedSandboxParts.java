package dev.rivumi.runtime.managed;

import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.Optional;

/**
 * What one sandbox has for as long as it holds a key.
 *
 * @param bare the sandbox for the runtime's own calls, which are no use of it and start no service
 */
record KeyedSandboxParts(
        Environment environment,
        HeldSandbox held,
        Sandbox bare,
        SandboxSaver saver,
        HostKeyHolds keyHolds,
        SandboxKeys.Taken key,
        boolean resumed) {
    private static final int FEW_ENTRIES = 100;

    boolean hasItsKey() {
        return keyHolds.keys().isCurrent(key.hold());
    }

    /** Returns why the sandbox has ended by itself, if it has. */
    Optional<String> death() {
        try {
            bare.walk(Sandbox.SECRETS, folder -> false, FEW_ENTRIES);
            return Optional.empty();
        } catch (SandboxException e) {
            return isFatal(e) ? Optional.of(String.valueOf(e.getMessage())) : Optional.empty();
        }
    }

    /** The key is free only once the sandbox is gone, so that two never run at once. */
    void end(Optional<String> loss) {
        try {
            held.destroy();
        } finally {
            keyHolds.release(key.hold(), loss);
        }
    }

    static boolean isFatal(Throwable failure) {
        return failure instanceof SandboxException e
                && (e.kind() == SandboxException.Kind.GONE || e.kind() == SandboxException.Kind.OUT_OF_MEMORY);
    }
}
