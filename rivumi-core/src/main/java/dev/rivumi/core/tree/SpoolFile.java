package dev.rivumi.core.tree;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A temporary file without a name, which one {@link Spool} at a time appends to. The JDK closes it, and so frees its
 * space, once none of its content is reachable.
 */
final class SpoolFile {
    private static final long FULL_BYTES = 64L << 20;
    private static final long BYTES_BETWEEN_COLLECTIONS = 4L << 30;

    /** Shared, so that many small requests do not each hold a file descriptor. */
    private static final Queue<WeakReference<SpoolFile>> IDLE = new ConcurrentLinkedQueue<>();

    private static final AtomicLong WRITTEN_SINCE_COLLECTION = new AtomicLong();

    /** Not a channel, which one interrupted reader would close for all. */
    private final RandomAccessFile file;

    private long length;

    SpoolFile() throws IOException {
        File named = Files.createTempFile("rivumi-", ".spool").toFile();
        try {
            file = new RandomAccessFile(named, "rw");
        } finally {
            if (!named.delete()) {
                named.deleteOnExit(); // Windows keeps an open file's name.
            }
        }
    }

    static SpoolFile borrow() throws IOException {
        for (WeakReference<SpoolFile> idle; (idle = IDLE.poll()) != null; ) {
            SpoolFile found = idle.get();
            if (found != null) {
                return found;
            }
        }
        // Disk space puts no pressure on the heap, so, as for direct buffers, nothing else would free it in time.
        if (WRITTEN_SINCE_COLLECTION.get() > BYTES_BETWEEN_COLLECTIONS) {
            WRITTEN_SINCE_COLLECTION.set(0);
            System.gc();
        }
        return new SpoolFile();
    }

    void giveBack() {
        if (!isFull()) {
            IDLE.add(new WeakReference<>(this));
        }
    }

    synchronized void delete() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    synchronized boolean isFull() {
        return length >= FULL_BYTES;
    }

    synchronized void append(byte[] bytes, int count) throws IOException {
        try {
            file.seek(length);
            file.write(bytes, 0, count);
        } catch (IOException e) {
            throw new IOException(
                    "cannot keep files in " + System.getProperty("java.io.tmpdir") + " (" + e.getMessage()
                            + "); make room there, or set java.io.tmpdir",
                    e);
        }
        length += count;
        WRITTEN_SINCE_COLLECTION.addAndGet(count);
    }

    synchronized Content lastBytes(long size, Digest digest) {
        long start = length - size;
        return new Content(digest, size) {
            @Override
            public InputStream open() {
                return new Slice(start, start + size());
            }
        };
    }

    private synchronized void readFully(long position, byte[] bytes, int offset, int count) throws IOException {
        try {
            file.seek(position);
            file.readFully(bytes, offset, count);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    private final class Slice extends InputStream {
        private final long end;
        private long position;

        Slice(long start, long end) {
            this.position = start;
            this.end = end;
        }

        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (position == end && length > 0) {
                return -1;
            }
            int count = (int) Math.min(length, end - position);
            readFully(position, bytes, offset, count);
            position += count;
            return count;
        }
    }
}
