package dev.rivumi.runtime.store;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** The folder that a caller named for the store. */
final class StoreFolder {
    private StoreFolder() {}

    /** Makes the folder ready, and returns the database's file in it. */
    static Path prepare(Path folder) {
        Path file = folder.toAbsolutePath().resolve(Store.FILE);
        try {
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix") && Files.notExists(file)) {
                createPrivately(file);
            }
            removeSetupArchives(folder);
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot keep state in " + folder + " (" + e + "). Name a folder that this user may write to.", e);
        }
    }

    /** The store holds callers' files, and SQLite gives its other files the permissions of this one. */
    private static void createPrivately(Path file) throws IOException {
        try {
            Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
        } catch (IOException e) {
            // Another host may have started at the same moment.
            if (!Files.exists(file)) {
                throw e;
            }
        }
    }

    /** Schema version 1 kept the outputs of set-ups beside the database. The names are exact, to spare a caller's files. */
    private static void removeSetupArchives(Path folder) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "setup-*")) {
            for (Path file : files) {
                if (file.getFileName().toString().matches("setup-([0-9a-f]{64}\\.archive|[0-9]+\\.partial)")) {
                    Files.deleteIfExists(file);
                }
            }
        }
    }
}
