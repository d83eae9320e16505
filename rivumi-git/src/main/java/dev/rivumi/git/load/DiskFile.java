package dev.rivumi.git.load;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.git.load.FolderScan.FoundFile;
import dev.rivumi.git.load.ReadCache.CachedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.Optional;

/** Reads one file or link as it was at one moment. */
final class DiskFile {
    private static final int ATTEMPTS = 3;
    private static final int BUFFER_BYTES = 64 << 10;

    /** The version of a file whose times cannot tell its next edit. It equals no {@link FileStatus}. */
    private static final String RACY = "racy";

    private DiskFile() {}

    /** Returns nothing if it has vanished. One that changes while it is read is read again. */
    static Optional<CachedFile> read(FoundFile file, Spool spool, long maxBytes) throws IOException {
        FileStatus before = file.stat();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Object version = before.isRacyAt(System.currentTimeMillis()) ? RACY : before;
            CachedFile known;
            try {
                known = before.isLink() ? readLink(file, version) : readFile(file, before, version, spool);
            } catch (NoSuchFileException e) {
                if (Files.exists(file.file(), NOFOLLOW_LINKS)) {
                    throw e;
                }
                return Optional.empty();
            }
            FileStatus after = FileStatus.of(file.file()).orElse(null);
            if (after == null) {
                return Optional.empty();
            } else if (after.equals(before) && (before.isLink() || known.entry().size() == before.size())) {
                return Optional.of(known);
            } else if (after.mode() != before.mode() || after.size() > maxBytes) {
                break;
            }
            before = after;
        }
        throw LoadRefusals.of(Texts.quote(file.path()) + " kept changing while it was read. Try again, or ignore it.");
    }

    private static CachedFile readLink(FoundFile file, Object version) throws IOException {
        byte[] target = HostPaths.bytesOf(Files.readSymbolicLink(file.file()));
        return new CachedFile(version, GitEntries.link(file.path(), target), false);
    }

    private static CachedFile readFile(FoundFile file, FileStatus stat, Object version, Spool spool)
            throws IOException {
        try (InputStream in = Files.newInputStream(file.file(), NOFOLLOW_LINKS)) {
            byte[] buffer = new byte[(int) Math.min(stat.size(), BUFFER_BYTES)];
            int head = in.readNBytes(buffer, 0, buffer.length);
            boolean credential = CredentialFiles.isPlainlyOne(file.path(), buffer);
            Content content = spool.write(out -> {
                long left = stat.size();
                for (int count = head;
                        count > 0;
                        count = in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length))) {
                    out.write(buffer, 0, count);
                    left -= count;
                }
            });
            return new CachedFile(version, Entry.file(file.path(), stat.isExecutable(), content), credential);
        }
    }
}
