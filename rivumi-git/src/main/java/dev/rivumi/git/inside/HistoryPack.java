package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.pack.Pack;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.zip.Deflater;
import org.eclipse.jgit.internal.storage.pack.PackWriter;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.ProgressMonitor;
import org.eclipse.jgit.revwalk.ObjectWalk;
import org.eclipse.jgit.storage.pack.PackConfig;
import org.eclipse.jgit.util.io.CountingOutputStream;

/**
 * Real objects to be packed.
 *
 * @param tips the commits and tags that refs name
 * @param shallow the commits whose parents stay behind
 */
record HistoryPack(Set<ObjectId> tips, List<ObjectId> shallow) {
    /** Versions of one path are compared with each other first, so a wider search would gain little. */
    private static final int DELTA_WINDOW = 2;

    private static final int MAX_DELTA_FILE_BYTES = 1 << 20;
    private static final int DELTA_CACHE_BYTES = 8 << 20;

    /** @param progress is told how many bytes there are so far, and may throw to stop the writing */
    Pack write(ObjectReader reader, LongConsumer progress) throws IOException {
        ProgressMonitor quiet = NullProgressMonitor.INSTANCE;
        try (ObjectWalk walk = new ObjectWalk(reader);
                PackWriter writer = new PackWriter(config(), reader.newReader());
                Spool spool = new Spool()) {
            walk.assumeShallow(shallow);
            writer.setUseBitmaps(false);
            writer.setDeltaBaseAsOffset(true);
            writer.preparePack(quiet, walk, new TreeSet<>(tips), PackWriter.NONE, PackWriter.NONE);
            Content objects = spool.write(out -> writer.writePack(quiet, quiet, reporting(out, progress)));
            return new Pack(objects, spool.write(writer::writeIndex));
        }
    }

    private static PackConfig config() {
        PackConfig config = new PackConfig();
        config.setThreads(1); // More would choose other deltas each time.
        config.setIndexVersion(Pack.VERSION);
        config.setCompressionLevel(Deflater.BEST_SPEED);
        config.setDeltaSearchWindowSize(DELTA_WINDOW);
        config.setBigFileThreshold(MAX_DELTA_FILE_BYTES);
        config.setDeltaCacheSize(DELTA_CACHE_BYTES);
        return config;
    }

    private static OutputStream reporting(OutputStream out, LongConsumer progress) {
        return new CountingOutputStream(out) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                progress.accept(getCount() + length);
                super.write(bytes, offset, length);
            }
        };
    }
}
