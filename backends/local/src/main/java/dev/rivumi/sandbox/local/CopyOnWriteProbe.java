package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds out whether this kernel, user and state folder give all that a layer promises. */
final class CopyOnWriteProbe {
    private static final int ATTEMPTS = 3;

    /**
     * Where a rename is refused, mv copies, and the two names no longer belong to one file. Making a folder where one
     * was needs extended attributes, which tmpfs gives an ordinary user only since Linux 6.6.
     */
    private static final String SCRIPT =
            "ln folder/file twin && mv folder moved && echo >> twin && test -s moved/file && mkdir folder";

    private record EmptyFile(String path, int mode, long size, String linkTarget, Object contentKey)
            implements Layer.Entry {
        EmptyFile(String path) {
            this(path, 0100644, 0, "", "");
        }

        @Override
        public InputStream open() {
            return InputStream.nullInputStream();
        }
    }

    private final SandboxProvider provider;
    private @Nullable Boolean passed;
    private int failures;

    CopyOnWriteProbe(SandboxProvider provider) {
        this.provider = provider;
    }

    /** Tries once. Only a trial that broke down, as on a full disk, is repeated at a later call. */
    synchronized boolean passes() {
        if (passed == null) {
            try {
                passed = attempt();
            } catch (SandboxException e) {
                System.getLogger(CopyOnWriteProbe.class.getName())
                        .log(System.Logger.Level.DEBUG, "Workspaces will be copied, since a layer did not work.", e);
                if (e.kind() == Kind.UNSUPPORTED || (e.kind() != Kind.INTERRUPTED && ++failures == ATTEMPTS)) {
                    passed = false;
                }
            }
        }
        return Boolean.TRUE.equals(passed);
    }

    private boolean attempt() {
        Layer layer = Layer.of("", Sandbox.WORKSPACE, List.of(new EmptyFile("folder/file"), new EmptyFile("kept")));
        try (Sandbox sandbox =
                provider.create(SandboxSpec.builder().layer(layer).build())) {
            return sandbox.run(Command.of("sh", "-c", SCRIPT).withTimeout(Duration.ofSeconds(30)))
                            .succeeded()
                    && sandbox.walkChanges(folder -> true, 10).stream()
                            .filter(FileInfo::unchanged)
                            .map(FileInfo::path)
                            .toList()
                            .equals(List.of("kept"));
        }
    }
}
