package dev.rivumi.runtime.health;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.gateway.Ledger;
import dev.rivumi.run.Health;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.threads.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** All that is known about whether this host can work. Thread-safe. */
public final class HealthMonitor {
    private final Store store;
    private final BackendWatch backend;
    private final DiskWatch disk;
    private final StoreCheck storeCheck;
    private final WatchedLedger ledger;
    private final Duration timeToMend;
    private volatile BooleanSupplier writesFail = () -> false;
    private volatile @Nullable Deadline mendBy;

    /** @param timeToMend how long runs wait for this host to mend if no other can take them */
    public HealthMonitor(Store store, BackendWatch backend, Ledger ledger, Threads threads, Duration timeToMend) {
        this.store = store;
        this.backend = backend;
        this.timeToMend = timeToMend;
        disk = new DiskWatch(store);
        storeCheck = new StoreCheck(store.queries(), threads);
        this.ledger = new WatchedLedger(ledger);
    }

    public BackendWatch backend() {
        return backend;
    }

    public WatchedLedger ledger() {
        return ledger;
    }

    /** Names a write that is made regularly anyway, and so shows whether the store takes any. */
    public void judgeWritesBy(BooleanSupplier isFailing) {
        writesFail = isFailing;
    }

    /** Looks at the disks, and at a broken backend when its turn has come. Called by one thread at a time. */
    public void tend() {
        if (backend.fault().isPresent()) {
            backend.refresh();
        }
        if (localFault().isEmpty()) {
            mendBy = null;
        } else if (mendBy == null) {
            mendBy = AwakeClock.deadlineAfter(timeToMend);
        }
        disk.tend();
    }

    public boolean mayClaim() {
        return (localFault().isEmpty() || isOutOfTimeToMend())
                && unstoredFault().isEmpty();
    }

    /** Returns whether runs had better fail here than wait, since the fault lasts and no other host can take them. */
    public boolean isOutOfTimeToMend() {
        Deadline end = mendBy;
        return store.isTemporary() && end != null && end.passed();
    }

    /** Returns why the store's disk must not be given more to hold. */
    public Optional<String> fullStore() {
        return disk.fault().filter(DiskWatch.STORE_IS_FULL::equals);
    }

    /** Asks the store, and waits for it for two seconds at most. */
    public Health health(int running) {
        // A busy host learns of a broken backend from its runs, and its backend may have no room for a probe.
        if (running == 0) {
            backend.refresh();
        }
        Optional<String> unanswered = storeCheck.fault();
        return localFault()
                .or(() -> unanswered)
                .or(this::writeFault)
                .or(this::unstoredFault)
                .map(cause -> Health.down(cause, running, storeCheck.queued()))
                .orElseGet(() -> Health.up(running, storeCheck.queued()));
    }

    public Health draining(int running) {
        return Health.down("The host is draining, and takes no runs.", running, storeCheck.queued());
    }

    private Optional<String> localFault() {
        return disk.fault().or(backend::fault);
    }

    private Optional<String> writeFault() {
        return writesFail.getAsBoolean()
                ? Optional.of("The store takes no writes. Check that its disk has space and that nothing locks it.")
                : Optional.empty();
    }

    private Optional<String> unstoredFault() {
        return store.unstored().all().isEmpty()
                ? Optional.empty()
                : Optional.of("The store does not take the results of runs. Check that its disk has space.");
    }
}
