package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.local.LayerManifest.Item;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One folder of the {@link LayerPool}, whose lock guards it. It only ever holds the files of one owner. */
final class LayerSlot {
    /** Cleaners of temporary folders take files that have lain for some days, which would go unnoticed. */
    private static final Duration TRUSTED_FOR = Duration.ofDays(1);

    /** Costs are counted in bytes written. Creating or removing a file takes about as long as this many. */
    private static final long COST_OF_A_FILE = 32 << 10;

    /** How a slot can serve another layer. */
    enum Method {
        SHARE,
        /** It is changed in place, which no sandbox may be there to see. */
        UPDATE,
        /** A new slot takes hard links to its files. */
        CLONE
    }

    record Reuse(LayerSlot slot, Method method, long cost) {}

    final Path folder;
    private final String owner;
    private final String target;
    private final long createdAt = System.nanoTime();

    /** What it holds, or will hold once it is written. */
    LayerManifest manifest = LayerManifest.EMPTY;

    boolean beingWritten;
    int users;
    long idleSince;

    LayerSlot(Path folder, Layer layer) {
        this.folder = folder;
        this.owner = layer.owner();
        this.target = layer.folder();
    }

    boolean mayServe(Layer layer) {
        return owner.equals(layer.owner())
                && target.equals(layer.folder())
                && System.nanoTime() - createdAt < TRUSTED_FOR.toNanos();
    }

    /** Returns its cheapest way to hold the wanted files, unless it has too few of them to be worth disturbing. */
    Optional<Reuse> cheapestReuse(LayerManifest wanted) {
        List<Item> added = wanted.itemsNotIn(manifest);
        int kept = wanted.items().size() - added.size();
        int removed = manifest.items().size() - kept;
        if (added.isEmpty() && removed == 0 && wanted.folders().equals(manifest.folders())) {
            return Optional.of(new Reuse(this, Method.SHARE, 0));
        }
        long writing = added.stream().mapToLong(Item::diskBytes).sum() + added.size() * COST_OF_A_FILE;
        long afresh = wanted.diskBytes() + wanted.items().size() * COST_OF_A_FILE;
        if (writing > afresh / 2) {
            return Optional.empty();
        }
        if (users == 0 && removed <= kept) {
            return Optional.of(new Reuse(this, Method.UPDATE, 1 + writing + removed * COST_OF_A_FILE));
        }
        return manifest.isSearchable()
                ? Optional.of(new Reuse(this, Method.CLONE, 1 + writing + kept * COST_OF_A_FILE / 2))
                : Optional.empty();
    }
}
