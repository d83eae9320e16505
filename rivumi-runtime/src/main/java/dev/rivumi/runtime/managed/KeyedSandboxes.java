package dev.rivumi.runtime.managed;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.keys.KeyHold;
import dev.rivumi.runtime.keys.SandboxKeys;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.runtime.sandboxes.IdleTimer;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.runtime.services.SandboxWithServices;
import dev.rivumi.runtime.threads.AbandonableTask;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/** The sandboxes with a key that run on one host, at most one for each. Thread-safe. */
final class KeyedSandboxes {
    private static final Duration SAVING_TIME_AT_CLOSE = Duration.ofMinutes(1);
    private static final int BACKGROUND_SAVES_AT_ONCE = 4;

    private final SandboxLauncher launcher;
    private final HostKeyHolds keyHolds;
    private final Supplier<IdleTimer> idleTimers;
    private final Threads threads;
    private final long maxSavedBytes;
    private final NamedLocks turns = new NamedLocks();
    private final Semaphore backgroundSaves = new Semaphore(BACKGROUND_SAVES_AT_ONCE, true);
    private final Map<String, KeyedSandbox> live = new ConcurrentHashMap<>();
    private volatile boolean closed;

    KeyedSandboxes(
            SandboxLauncher launcher,
            HostKeyHolds keyHolds,
            Supplier<IdleTimer> idleTimers,
            Threads threads,
            long maxSavedBytes) {
        this.launcher = launcher;
        this.keyHolds = keyHolds;
        this.idleTimers = idleTimers;
        this.threads = threads;
        this.maxSavedBytes = maxSavedBytes;
    }

    KeyedSandbox open(PreparedEnvironment prepared, SandboxOptions options) {
        String id = idOf(options);
        return turns.take(id, () -> {
            KeyedSandbox running = live.get(id);
            return running != null && running.reopen(options) ? running : start(prepared, options, id);
        });
    }

    boolean delete(SandboxOptions options) {
        String id = idOf(options);
        return turns.take(id, () -> {
            boolean existed = keyHolds.keys().delete(id);
            Optional.ofNullable(live.get(id)).ifPresent(KeyedSandbox::dropAsStale);
            return existed;
        });
    }

    void expire(Optional<String> leaseHolder) {
        live.values().removeIf(KeyedSandbox::hasEnded);
        live.values().forEach(sandbox -> sandbox.dueWork(leaseHolder).ifPresent(this::inBackground));
    }

    void watch() {
        // Listed first, so that the store's answer covers each of them.
        List<KeyedSandbox> all = List.copyOf(live.values());
        Map<String, Map<String, Boolean>> byHost = new HashMap<>();
        for (KeyedSandbox sandbox : all) {
            KeyHold hold = sandbox.hold();
            Boolean wanted =
                    byHost.computeIfAbsent(hold.host(), keyHolds.keys()::wishes).get(hold.token());
            if (wanted != null) {
                sandbox.noteWanted(wanted);
            } else if (sandbox.withdraw(KeyedSandbox.STALE)) {
                threads.execute(sandbox::dropAsStale);
            }
        }
    }

    void close() {
        closed = true;
        List<KeyedSandbox> all = List.copyOf(live.values());
        Deadline deadline = AwakeClock.deadlineAfter(SAVING_TIME_AT_CLOSE);
        List<AbandonableTask<?>> saves = all.stream()
                .<AbandonableTask<?>>map(sandbox -> inBackground(() -> sandbox.evict("its host was closed")))
                .toList();
        saves.forEach(save -> save.awaitEnd(deadline));
        all.forEach(KeyedSandbox::abandon);
    }

    private KeyedSandbox start(PreparedEnvironment prepared, SandboxOptions options, String id) {
        SandboxKeys.Taken key = keyHolds.take(options.owner(), id);
        try {
            Environment environment = prepared.environment();
            Optional<Tree> saved = keyHolds.keys().saved(key.hold());
            BiFunction<HeldSandbox, Sandbox, KeyedSandbox> admit = (held, sandbox) -> {
                SandboxSaver saver = new SandboxSaver(
                        sandbox, environment, keyHolds.keys(), key.hold(), maxSavedBytes, launcher::copiesOnWrite);
                saved.ifPresent(saver::startFrom);
                KeyedSandboxParts parts =
                        new KeyedSandboxParts(environment, held, sandbox, saver, keyHolds, key, saved.isPresent());
                return admit(new KeyedSandbox(
                        parts, SandboxWithServices.of(sandbox, environment), idleTimers.get(), options));
            };
            return saved.isPresent()
                    ? launcher.withSaved(prepared, options, SandboxSaver.layoutOf(saved.get(), environment), admit)
                    : launcher.withSetup(prepared, options, admit);
        } catch (RuntimeException | Error e) {
            keyHolds.release(key.hold(), key.loss());
            throw e;
        }
    }

    private KeyedSandbox admit(KeyedSandbox sandbox) {
        live.put(sandbox.hold().id(), sandbox);
        if (closed) {
            live.remove(sandbox.hold().id());
            throw ManagedSandboxes.closedMeanwhile();
        }
        return sandbox;
    }

    private AbandonableTask<?> inBackground(Runnable save) {
        return threads.launch(() -> {
            backgroundSaves.acquireUninterruptibly();
            try {
                save.run();
            } finally {
                backgroundSaves.release();
            }
        });
    }

    private static String idOf(SandboxOptions options) {
        String key = options.key()
                .orElseThrow(() -> new IllegalArgumentException("Name the sandbox with SandboxOptions.withKey."));
        return KeyHold.idOf(options.owner(), key);
    }
}
