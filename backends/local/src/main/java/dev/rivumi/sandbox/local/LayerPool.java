package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.local.LayerSlot.Method;
import dev.rivumi.sandbox.local.LayerSlot.Reuse;
import dev.rivumi.sandbox.local.LayerWriter.Job;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One provider's layers on the host. A folder is kept after its sandboxes have gone, so that a similar layer costs only
 * its difference. A folder that is in use never changes.
 */
final class LayerPool {
    /** How many of an owner's folders, the latest used, are compared with a new layer. */
    private static final int CANDIDATES = 8;

    /** The latest workspace and home have just fitted in the heap, so the bound on entries spares them. */
    private static final int SPARED = 2;

    private static final long LOOK_UP_MILLIS = 100;

    /**
     * How much is kept that no sandbox uses.
     *
     * @param entries files and links, whose lists are in the heap
     */
    record Bounds(int folders, long bytes, long entries, Duration idleTime) {
        static final Bounds DEFAULT =
                new Bounds(64, 8L << 30, Runtime.getRuntime().maxMemory() / 1024, Duration.ofMinutes(10));
    }

    /** A slot that has been claimed, with what must still be written and the slot that is held to link from. */
    private record Claim(
            LayerSlot slot, @Nullable Job job, @Nullable LayerSlot source) {}

    private final LocalStateFolder state;
    private final Bounds bounds;
    private final LayerFolders folders;
    private final LayerRemover remover;

    /** The latest used comes first. */
    private final Deque<LayerSlot> slots = new ArrayDeque<>();

    private long maxBytes;
    private volatile boolean closed;

    LayerPool(LocalStateFolder state, Bounds bounds) {
        this.state = state;
        this.bounds = bounds;
        this.folders = new LayerFolders(state);
        this.remover = new LayerRemover(folders, this::trim, bounds.idleTime().dividedBy(10));
    }

    /**
     * Returns a slot whose folder holds exactly the wanted files until it is released.
     *
     * @param user who is to own the files, or 0 for the JVM's user
     */
    LayerSlot acquire(Layer layer, LayerManifest wanted, int user, BooleanSupplier abandoned) throws IOException {
        Path launcher = state.launcher();
        BooleanSupplier stopped = () -> closed || abandoned.getAsBoolean();
        Claim claim = claim(layer, wanted, launcher, stopped);
        if (claim.job() != null) {
            boolean written = false;
            try {
                LayerWriter.write(launcher, user, layer, claim.job(), stopped);
                written = true;
            } finally {
                finishWriting(claim, written);
            }
        }
        return claim.slot();
    }

    synchronized void release(LayerSlot slot) {
        slot.users--;
        slot.idleSince = System.nanoTime();
        if (slots.remove(slot)) {
            slots.addFirst(slot);
        }
        trim();
    }

    /** Starts removing the layers of processes that have died. */
    void sweep() {
        remover.sweep();
    }

    /** Removes every layer of this provider, and those of processes that have died. */
    void close() throws IOException {
        synchronized (this) {
            closed = true;
            // A writer sees that within one buffer.
            while (slots.stream().anyMatch(slot -> slot.beingWritten)) {
                awaitWriters();
            }
            slots.clear();
        }
        remover.close();
    }

    private synchronized Claim claim(Layer layer, LayerManifest wanted, Path launcher, BooleanSupplier stopped)
            throws IOException {
        Optional<Reuse> best = cheapestReuse(layer, wanted);
        while (best.isPresent() && best.get().slot().beingWritten && !stopped.getAsBoolean()) {
            awaitWriters();
            best = cheapestReuse(layer, wanted);
        }
        if (stopped.getAsBoolean()) {
            throw new InterruptedIOException("the layer is no longer wanted");
        }
        if (maxBytes == 0) {
            // The state folder may be on a small disk, or in memory.
            maxBytes = Math.min(bounds.bytes(), launcher.toFile().getTotalSpace() / 4);
            remover.start();
        }
        if (best.isEmpty()) {
            return beginWriting(newSlot(layer), wanted, null);
        }
        LayerSlot reused = best.get().slot();
        if (best.get().method() == Method.SHARE) {
            reused.users++;
            return new Claim(reused, null, null);
        }
        return best.get().method() == Method.UPDATE
                ? beginWriting(reused, wanted, null)
                : beginWriting(newSlot(layer), wanted, reused);
    }

    private Optional<Reuse> cheapestReuse(Layer layer, LayerManifest wanted) {
        return slots.stream()
                .filter(slot -> slot.mayServe(layer) && Files.isDirectory(slot.folder))
                .limit(CANDIDATES)
                .flatMap(slot -> slot.cheapestReuse(wanted).stream())
                .min(Comparator.comparingLong(Reuse::cost));
    }

    private LayerSlot newSlot(Layer layer) throws IOException {
        LayerSlot slot = new LayerSlot(folders.create(), layer);
        slots.addFirst(slot);
        return slot;
    }

    private static Claim beginWriting(LayerSlot slot, LayerManifest wanted, @Nullable LayerSlot source) {
        Job job = source == null
                ? new Job(slot.folder, wanted, slot.manifest, null)
                : new Job(slot.folder, wanted, source.manifest, source.folder);
        if (source != null) {
            source.users++;
        }
        slot.users++;
        slot.manifest = wanted;
        slot.beingWritten = true;
        return new Claim(slot, job, source);
    }

    private synchronized void finishWriting(Claim claim, boolean written) {
        claim.slot().beingWritten = false;
        if (!written) {
            discard(claim.slot());
        }
        if (claim.source() != null) {
            release(claim.source());
        }
        notifyAll();
    }

    private void awaitWriters() throws InterruptedIOException {
        try {
            TimeUnit.MILLISECONDS.timedWait(this, LOOK_UP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted while a layer was being written");
        }
    }

    /** Keeps the latest used of the idle folders that fit the bounds. */
    private synchronized void trim() {
        int count = 0;
        long bytes = 0;
        long entries = 0;
        for (LayerSlot slot : List.copyOf(slots)) {
            if (slot.users > 0) {
                continue;
            }
            if (count == bounds.folders()
                    || bytes + slot.manifest.diskBytes() > maxBytes
                    || (count >= SPARED && entries + slot.manifest.items().size() > bounds.entries())
                    || System.nanoTime() - slot.idleSince > bounds.idleTime().toNanos()) {
                discard(slot);
            } else {
                count++;
                bytes += slot.manifest.diskBytes();
                entries += slot.manifest.items().size();
            }
        }
    }

    private void discard(LayerSlot slot) {
        slots.remove(slot);
        remover.erase(slot.folder);
    }
}
