package dev.rivumi.runtime.managed;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.runtime.sandboxes.PinnedImage;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.setup.SetupKey;
import dev.rivumi.runtime.setup.SetupOutput;
import dev.rivumi.runtime.setup.SetupRunner;
import dev.rivumi.runtime.store.SetupOutputs;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Creates sandboxes for an application, and fills them. Each method ends with a step of the caller's, and destroys the
 * sandbox if anything up to then fails. Thread-safe.
 */
final class SandboxLauncher {
    private static final Logger LOG = LoggerFactory.getLogger(SandboxLauncher.class);

    private final Sandboxes sandboxes;
    private final SetupOutputs outputs;
    private final NamedLocks setups = new NamedLocks();

    SandboxLauncher(Sandboxes sandboxes, SetupOutputs outputs) {
        this.sandboxes = sandboxes;
        this.outputs = outputs;
    }

    boolean copiesOnWrite() {
        return sandboxes.copiesOnWrite();
    }

    static boolean needsProject(PreparedEnvironment prepared) {
        return prepared.environment()
                .setup()
                .filter(it -> !it.inputs().isEmpty())
                .isPresent();
    }

    /** A set-up that has inputs installs what a project needs. Here there is no project, so it is left out. */
    <T> T withSetup(PreparedEnvironment prepared, SandboxOptions options, BiFunction<HeldSandbox, Sandbox, T> last) {
        if (needsProject(prepared)) {
            LOG.warn(
                    "A sandbox of the environment '{}' is opened without its set-up, which reads a project's files.",
                    options.environment());
        }
        if (needsProject(prepared) || prepared.environment().setup().isEmpty()) {
            return withFiles(prepared, options, StartingFiles.EMPTY, last);
        }
        if (sandboxes.copiesOnWrite()) {
            return withFiles(prepared, options, tools(prepared, options, Optional.empty()), last);
        }
        // The image's digest is part of the cache's key, and only a sandbox can tell it.
        return create(prepared, options, List.of(), (held, sandbox) -> {
            tools(prepared, options, Optional.of(sandbox)).copyInto(sandbox);
            return last.apply(held, sandbox);
        });
    }

    /**
     * Saved files are copied if they leave room. A layer gives every file the same old time, by which a cache that was
     * saved with them, such as Python's, would take an edited file for unchanged.
     */
    <T> T withSaved(
            PreparedEnvironment prepared,
            SandboxOptions options,
            StartingFiles saved,
            BiFunction<HeldSandbox, Sandbox, T> last) {
        SandboxSpec spec = prepared.environment().sandbox();
        long bytes = saved.workspace().totalBytes() + saved.home().totalBytes();
        if (bytes <= Math.min(spec.diskBytes(), spec.memoryBytes()) / 2 || !sandboxes.copiesOnWrite()) {
            return copying(prepared, options, saved, last);
        }
        Predicate<Entry> notCompiled = entry -> !("/" + entry.path()).contains("/__pycache__/");
        StartingFiles files = new StartingFiles(
                saved.workspace().filter(notCompiled), saved.home().filter(notCompiled));
        return withFiles(prepared, options, files, last);
    }

    private <T> T withFiles(
            PreparedEnvironment prepared,
            SandboxOptions options,
            StartingFiles files,
            BiFunction<HeldSandbox, Sandbox, T> last) {
        return files.isSmall() || !sandboxes.copiesOnWrite()
                ? copying(prepared, options, files, last)
                : create(prepared, options, files.asLayers(options.owner()), last);
    }

    private <T> T copying(
            PreparedEnvironment prepared,
            SandboxOptions options,
            StartingFiles files,
            BiFunction<HeldSandbox, Sandbox, T> last) {
        return create(prepared, options, List.of(), (held, sandbox) -> {
            files.copyInto(sandbox);
            return last.apply(held, sandbox);
        });
    }

    /** @param target the sandbox that will get them, if it exists yet */
    private StartingFiles tools(PreparedEnvironment prepared, SandboxOptions options, Optional<Sandbox> target) {
        String key = key(prepared.environment(), target.flatMap(Sandbox::imageDigest));
        return setups.take(
                        options.owner() + " " + key,
                        () -> outputs.find(options.owner(), key)
                                .map(stored -> SetupOutput.of(Tree.EMPTY, stored))
                                .orElseGet(() -> runSetup(prepared, options, key, target.flatMap(PinnedImage::of))))
                .beside(Tree.EMPTY);
    }

    private SetupOutput runSetup(
            PreparedEnvironment prepared, SandboxOptions options, String key, Optional<PinnedImage> image) {
        HeldSandbox held = sandboxes.hold(SandboxRole.SETUP, prepared, options, List.of(), image);
        try {
            Sandbox sandbox = held.create();
            if (image.isPresent() && !image.get().isIn(sandbox)) {
                throw image.get().lost();
            }
            SetupRunner runner = new SetupRunner(prepared.environment(), sandbox, Tree.EMPTY);
            runner.runCommands("The set-up");
            SetupOutput tools = runner.readOutput(outputs.maxBytes());
            // A tag that moved or a mount that changed meanwhile would leave it under a key that is not its own.
            if (key.equals(key(prepared.environment(), sandbox.imageDigest()))) {
                tools.keepIfRoom(tree -> outputs.keep(options.owner(), key, tree));
            }
            return tools;
        } finally {
            held.destroy();
        }
    }

    private String key(Environment environment, Optional<String> image) {
        try {
            return SetupKey.of(Tree.EMPTY, environment, sandboxes.backend(), image);
        } catch (IOException e) {
            throw new UncheckedIOException("Could not look at the environment's mounts.", e);
        }
    }

    private <T> T create(
            PreparedEnvironment prepared,
            SandboxOptions options,
            List<Layer> layers,
            BiFunction<HeldSandbox, Sandbox, T> last) {
        HeldSandbox held = sandboxes.hold(SandboxRole.MANAGED, prepared, options, layers, Optional.empty());
        try {
            return last.apply(held, held.create());
        } catch (RuntimeException | Error e) {
            held.destroy();
            throw e;
        }
    }
}
