package dev.rivumi.runtime;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/**
 * A sandbox that an application opened for itself, outside any run. Thread-safe.
 *
 * <p>One that has a {@linkplain SandboxOptions#withKey key} outlives this object: its workspace and home folder are saved
 * in the store, and opening the key again, on any host, resumes it. While it runs on a host, each opening there returns
 * this same object. Once it has idled out or moved to another host, calls fail with {@code GONE}: open the key again.
 */
public interface ManagedSandbox extends Sandbox {
    /**
     * Returns whether it started from saved files, so that the key's earlier processes, Python variables and {@code /tmp}
     * are gone. Its {@link #id()} is then new too, which tells a caller whether it has met this sandbox before.
     */
    boolean resumed();

    /**
     * Returns why the key's previous sandbox ended without a last save, if it did, as after a crash. Whatever that one
     * changed since it was last saved is missing here.
     */
    Optional<String> lostChanges();

    /**
     * Returns a stage that completes once this object takes no more calls, so that what was kept for it can be let go.
     * Waiting for it does not keep the sandbox alive.
     */
    CompletionStage<Void> onEnd();

    /**
     * Saves the workspace and the home folder. Its processes go on. After a failure the earlier saved state still stands.
     *
     * @throws IllegalStateException if it has no key
     * @throws SandboxException {@code LIMIT_EXCEEDED} if it holds more than may be saved, {@code UNAVAILABLE} if the store
     *     does not answer, {@code GONE} if it has ended or another host has its key
     */
    void save();

    /**
     * Saves it and destroys it now, for all who hold it, as idling out would. It fails as {@link #save()} does, and then
     * the sandbox stays. Idempotent.
     */
    void suspend();

    /**
     * Destroys a sandbox that has no key. One with a key is only {@linkplain #save() saved}: it goes on running until it
     * idles out, so closing it disturbs no other caller, and leaving it unclosed leaks nothing.
     */
    @Override
    void close();
}
