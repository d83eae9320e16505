package dev.rivumi.runtime.sql;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.OptionalLong;
import java.util.SplittableRandom;

/**
 * The disk under a SQLite file. A second file holds some of it in reserve, so that runs can still be ended and
 * cancelled after something has filled it.
 */
final class SqliteDisk {
    private static final int RESERVE_BYTES = 1 << 20;

    /** More than twice the largest transaction. */
    private static final long AMPLE_BYTES = 2L << 30;

    private final File database;
    private final Path reserve;

    SqliteDisk(Path database) {
        this.database = database.toFile();
        reserve = database.resolveSibling(database.getFileName() + "-reserve");
    }

    /**
     * Returns the size that the database may grow to, if room is short. A page is written to the log first and then to the file, and a
     * log that the file has no room for could never be emptied.
     */
    OptionalLong largestDatabaseBytes() {
        long free = database.getUsableSpace();
        boolean reportsNoSize = free == 0 && database.getTotalSpace() == 0;
        return free > AMPLE_BYTES || reportsNoSize
                ? OptionalLong.empty()
                : OptionalLong.of(database.length() + free / 2);
    }

    /** Sets the reserve aside, unless it is there or would take the last of the room. */
    void keepReserve() {
        if (Files.exists(reserve) || database.getUsableSpace() < 3L * RESERVE_BYTES) {
            return;
        }
        // Zeros would take no room on a file system that compresses.
        byte[] filling = new byte[RESERVE_BYTES];
        new SplittableRandom().nextBytes(filling);
        try {
            Files.write(reserve, filling);
            if (reserve.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(reserve, Files.getPosixFilePermissions(database.toPath()));
            }
        } catch (IOException e) {
            releaseReserve();
        }
    }

    void releaseReserve() {
        reserve.toFile().delete();
    }
}
