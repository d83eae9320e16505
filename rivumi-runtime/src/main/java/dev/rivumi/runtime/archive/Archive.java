package dev.rivumi.runtime.archive;

import dev.rivumi.sandbox.Sandbox;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Folders of a sandbox, as one open file of the host. Nothing is unpacked on the host, so no name, link or mode from a
 * sandbox means anything there. Thread-safe.
 */
public final class Archive implements AutoCloseable {
    static final int BUFFER_BYTES = 64 << 10;

    /** Writes an archive. */
    @FunctionalInterface
    public interface Source {
        void writeTo(OutputStream out) throws IOException;
    }

    /** An entry, and where its content starts. */
    record Stored(Entry entry, long offset) {}

    /** Not a channel, which one interrupted reader would close for all. */
    private final RandomAccessFile file;

    private Archive(RandomAccessFile file) {
        this.file = file;
    }

    /** Opens a file that a {@link Capture} wrote. It stays readable if it is then deleted. */
    public static Archive open(Path path) throws IOException {
        return new Archive(new RandomAccessFile(path.toFile(), "r"));
    }

    /** Writes an archive to a file without a name, so that even a killed JVM leaves nothing behind. */
    public static Archive temporary(Path folder, Source source) throws IOException {
        File named = Files.createTempFile(folder, "rivumi-", ".archive").toFile();
        Archive archive = null;
        try (OutputStream out = new FileOutputStream(named)) {
            archive = open(named.toPath());
            if (!named.delete()) {
                named.deleteOnExit(); // Windows keeps an open file's name.
            }
            source.writeTo(out);
            return archive;
        } catch (IOException | RuntimeException e) {
            if (archive != null) {
                archive.close();
            }
            throw e;
        }
    }

    /** Returns its entries, each folder before what is in it. They are read from disk as they are asked for. */
    public Stream<Entry> entries() {
        return stored().map(Stored::entry);
    }

    /** Writes the entries that {@code wanted} accepts into a sandbox, over any files with the same paths. */
    public void unpack(Sandbox sandbox, Predicate<Entry> wanted) {
        new Unpacking(this, sandbox, wanted).run();
    }

    @Override
    public synchronized void close() {
        try {
            file.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Stream<Stored> stored() {
        Cursor cursor = new Cursor();
        return Stream.iterate(cursor.next(), Optional::isPresent, previous -> cursor.next())
                .map(Optional::orElseThrow);
    }

    InputStream content(Stored stored) {
        return new Slice(stored.offset(), stored.offset() + stored.entry().size());
    }

    static UncheckedIOException unreadable(IOException cause) {
        return new UncheckedIOException("Cannot read the saved files from the host's disk: " + cause, cause);
    }

    private synchronized int read(long position, byte[] bytes, int offset, int length) throws IOException {
        file.seek(position);
        int count = file.read(bytes, offset, length);
        if (count < 0) {
            throw new EOFException("The archive is cut short.");
        }
        return count;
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
            if (position == end) {
                return -1;
            }
            int count = Archive.this.read(position, bytes, offset, (int) Math.min(length, end - position));
            position += count;
            return count;
        }

        @Override
        public long skip(long count) {
            long skipped = Math.min(count, end - position);
            position += skipped;
            return skipped;
        }
    }

    /** Reads the headers, and steps over the contents. */
    private final class Cursor extends BufferedInputStream {
        private final DataInputStream headers = new DataInputStream(this);

        Cursor() {
            super(new Slice(0, Long.MAX_VALUE));
        }

        Optional<Stored> next() {
            try {
                Optional<Entry> entry = Entry.readFrom(headers);
                long offset = ((Slice) in).position - (count - pos);
                skipNBytes(entry.map(Entry::size).orElse(0L));
                return entry.map(found -> new Stored(found, offset));
            } catch (IOException e) {
                throw unreadable(e);
            }
        }
    }
}
