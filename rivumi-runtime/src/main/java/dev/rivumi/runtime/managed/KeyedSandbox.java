package dev.rivumi.runtime.managed;

import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.keys.KeyHold;
import dev.rivumi.runtime.sandboxes.IdleTimer;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sandbox that holds a key. To suspend it takes two saves: one while it is still lent, so that a failure harms
 * nothing, and a quick one when nothing in it can write any more. Thread-safe.
 */
final class KeyedSandbox extends SandboxView implements ManagedSandbox {
    static final String STALE = "The sandbox's key was deleted, or another host has taken it. Open the key again.";

    private static final Logger LOG = LoggerFactory.getLogger(KeyedSandbox.class);

    private final KeyedSandboxParts parts;
    private final IdleTimer idleTimer;
    private final SaveSchedule schedule;
    private final AtomicBoolean workPending = new AtomicBoolean();

    /** Held to save it or to end it. */
    private final Object saving = new Object();

    private volatile boolean ended;

    /** Whether it ended with nothing left to save. */
    private volatile boolean settled;

    KeyedSandbox(KeyedSandboxParts parts, Sandbox served, IdleTimer idleTimer, SandboxOptions options) {
        super(served, Map.of(), idleTimer);
        this.parts = parts;
        this.idleTimer = idleTimer;
        schedule = new SaveSchedule(
                idleTimer, options.maxIdle(), parts.environment().sandbox().lifetime());
    }

    @Override
    public boolean resumed() {
        return parts.resumed();
    }

    @Override
    public Optional<String> lostChanges() {
        return parts.key().loss();
    }

    @Override
    public void save() {
        idleTimer.during(() -> {
            synchronized (saving) {
                checkLent();
                parts.saver().save();
                return true;
            }
        });
    }

    @Override
    public void suspend() {
        synchronized (saving) {
            if (!settled) {
                save();
                withdrawBecause("it was suspended");
                saveAndEnd();
            }
        }
    }

    @Override
    public void close() {
        synchronized (saving) {
            if (!settled) {
                save();
            }
        }
    }

    KeyHold hold() {
        return parts.key().hold();
    }

    boolean hasEnded() {
        return ended;
    }

    void noteWanted(boolean wanted) {
        schedule.noteWanted(wanted);
    }

    /** Returns whether it can serve another opening. If not, it has ended by the time that this returns. */
    boolean reopen(SandboxOptions options) {
        return idleTimer.during(() -> {
            if (isWithdrawn()) {
                evict("it had to end");
            } else if (!parts.hasItsKey()) {
                dropAsStale();
            } else {
                parts.death().ifPresent(this::endUnsaved);
                if (!ended && !parts.environment().name().equals(options.environment())) {
                    suspend();
                }
            }
            schedule.setMaxIdle(options.maxIdle());
            return !ended;
        });
    }

    /** Returns what is to be done about it in the background, unless something is being done. Never waits. */
    Optional<Runnable> dueWork(Optional<String> leaseHolder) {
        Runnable work;
        if (leaseHolder.filter(parts.held()::belongsTo).isEmpty()) {
            withdrawBecause("its host lost its lease");
            work = () -> evict("its host lost its lease");
        } else if (schedule.isWornOut()) {
            work = () -> evict("it neared the end of its lifetime");
        } else if (schedule.reasonToSuspend().isPresent()) {
            work = this::suspendIfStillDue;
        } else {
            return Optional.empty();
        }
        return workPending.getAndSet(true) ? Optional.empty() : Optional.of(work);
    }

    /** Ends it now, and saves it if that can be done. */
    void evict(String because) {
        withdrawBecause(because);
        synchronized (saving) {
            try {
                if (!ended) {
                    saveAndEnd();
                }
            } catch (RuntimeException e) {
                // The loss has been logged, and the key's next sandbox is told of it.
            }
        }
    }

    void dropAsStale() {
        settled = true;
        withdraw(STALE);
        end(Optional.empty());
    }

    /** Destroys it under a save that has taken too long. */
    void abandon() {
        if (!ended) {
            LOG.error("Sandbox {} was not saved in time. What changed since its last save is lost.", id());
            parts.held().destroy();
        }
    }

    private void suspendIfStillDue() {
        synchronized (saving) {
            try {
                if (!ended && schedule.reasonToSuspend().isPresent()) {
                    parts.saver().save();
                    if (withdrawIfStillDue()) {
                        saveAndEnd();
                    }
                }
            } catch (RuntimeException e) {
                noteFailedSave(e);
            } finally {
                workPending.set(false);
            }
        }
    }

    /** A call counts as a use before it looks whether the sandbox is lent, so none slips in between. */
    private synchronized boolean withdrawIfStillDue() {
        Optional<String> reason = schedule.reasonToSuspend();
        reason.ifPresent(this::withdrawBecause);
        return reason.isPresent();
    }

    private void noteFailedSave(RuntimeException failure) {
        if (KeyedSandboxParts.isFatal(failure)) {
            endUnsaved(describe(failure));
        } else if (!ended) {
            Duration pause = schedule.putOff();
            LOG.warn(
                    "Sandbox {} stays, because it could not be saved; will try again in {} s. {}",
                    id(),
                    pause.toSeconds(),
                    describe(failure));
        }
    }

    private void saveAndEnd() {
        try {
            parts.bare().killAll();
            parts.saver().save();
        } catch (RuntimeException | Error e) {
            endUnsaved(describe(e));
            throw e;
        }
        settled = true;
        end(Optional.empty());
    }

    private void endUnsaved(String why) {
        withdraw("The sandbox has ended. Open its key again, to go on from its last save. " + why);
        if (end(Optional.of(why))) {
            LOG.error("Sandbox {} has ended, and what changed since its last save is lost. {}", id(), why);
        }
    }

    /** Returns whether this was the call that ended it. */
    private boolean end(Optional<String> loss) {
        synchronized (saving) {
            if (ended) {
                return false;
            }
            try {
                parts.end(loss);
                return true;
            } finally {
                ended = true;
            }
        }
    }

    private void withdrawBecause(String because) {
        withdraw("The sandbox has ended, because " + because + ". Open its key again to resume it.");
    }

    private static String describe(Throwable failure) {
        return UntrustedText.line(
                String.valueOf(failure instanceof SandboxException ? failure.getMessage() : failure), 1_000);
    }
}
