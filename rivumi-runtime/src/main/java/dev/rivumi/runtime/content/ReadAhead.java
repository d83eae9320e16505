package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives content to neighbouring files, such as those of a page. Small ones are mostly read in order, so the query for
 * one fetches those that follow too.
 */
final class ReadAhead {
    private static final int READ_AHEAD_BYTES = 2 * BlobRows.PART_BYTES;
    private static final int BYTES_PER_CACHED_FILE = 256;

    private final StoredFileSource source;
    private final BlobCache<byte[]> fetched;
    private final List<SmallFile> smallFiles = new ArrayList<>();

    /** Whoever wants only one file, such as a build's, does not pay for its neighbours. */
    private volatile boolean readBefore;

    ReadAhead(StoredFileSource source, BlobCache<byte[]> fetched) {
        this.source = source;
        this.fetched = fetched;
    }

    /** Adds the next file. All are added before any is opened. */
    Content content(Digest digest, long size) {
        if (size > BlobRows.PART_BYTES) {
            return new StoredContent(source, digest, size);
        }
        SmallFile file = new SmallFile(digest, size, smallFiles.size());
        smallFiles.add(file);
        return file;
    }

    private byte[] fetchFrom(int position) {
        List<Digest> digests = new ArrayList<>();
        long room = readBefore ? READ_AHEAD_BYTES : 1;
        readBefore = true;
        for (int next = position; next < smallFiles.size() && room > 0; next++) {
            digests.add(smallFiles.get(next).digest());
            room -= smallFiles.get(next).size();
        }
        Map<Digest, byte[]> files = source.read(digests);
        files.forEach((digest, bytes) -> fetched.put(
                source.owner(),
                new BlobAddress(BlobAddress.FILE, digest),
                bytes,
                bytes.length + BYTES_PER_CACHED_FILE));
        return Optional.ofNullable(files.get(digests.get(0))).orElseThrow(() -> StoredContent.missing(digests.get(0)));
    }

    private final class SmallFile extends Content {
        private final int position;

        SmallFile(Digest digest, long size, int position) {
            super(digest, size);
            this.position = position;
        }

        @Override
        public InputStream open() {
            return new ByteArrayInputStream(fetched.find(source.owner(), new BlobAddress(BlobAddress.FILE, digest()))
                    .orElseGet(() -> fetchFrom(position)));
        }
    }
}
