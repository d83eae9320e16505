package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The private folder that one user's providers share. It holds a record of each sandbox and a launcher and layers for each
 * provider. The default one is there only while it holds something.
 */
final class StateFolder {
    static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    private static final String RECORD = ".sandbox";
    private static final String LAUNCHER = "launcher-";
    private static final int ATTEMPTS = 10;

    private final Path folder;
    private final boolean isDefault;
    private final int uid;
    private final Path launcher;
    private volatile boolean used;

    StateFolder(@Nullable Path configured, int uid) {
        this.folder = configured != null
                ? configured
                : Path.of(System.getProperty("java.io.tmpdir"), "rivumi-local-" + uid)
                        .toAbsolutePath();
        this.isDefault = configured == null;
        this.uid = uid;
        this.launcher = folder.resolve(LAUNCHER + ProcessHandle.current().pid() + "-" + UUID.randomUUID());
    }

    /** Returns this provider's copy of the guest, making it if it is not there. It also keeps the folder in being. */
    synchronized Path launcher() throws IOException {
        for (int attempt = 1; !isPresent() || !Files.exists(launcher); attempt++) {
            try {
                Files.createDirectories(folder, PosixFilePermissions.asFileAttribute(PRIVATE));
                if (isPresent()) {
                    write(launcher, Guest.binary(System.getProperty("os.arch")));
                    Files.setPosixFilePermissions(launcher, PRIVATE);
                }
            } catch (NoSuchFileException | FileAlreadyExistsException anotherProviderJustClosed) {
                if (attempt >= ATTEMPTS) {
                    throw anotherProviderJustClosed;
                }
            }
        }
        return launcher;
    }

    void add(Footprint footprint) throws IOException {
        String id = footprint.info().id();
        try {
            write(record(id), footprint.format().getBytes(UTF_8));
        } catch (FileAlreadyExistsException e) {
            throw idInUse(id);
        }
    }

    static SandboxException idInUse(String id) {
        return new SandboxException(
                SandboxException.Kind.FAILED, "A sandbox with the id " + id + " exists. Choose another id.");
    }

    Optional<Footprint> find(String id) throws IOException {
        // No spec has such an id, and it must not name a path.
        if (!id.matches("[a-z0-9-]{1,48}") || !isPresent()) {
            return Optional.empty();
        }
        try {
            return Optional.of(Footprint.parse(id, new String(Files.readAllBytes(record(id)), UTF_8)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    boolean has(String id) {
        return Files.exists(record(id));
    }

    List<Footprint> all() throws IOException {
        List<Footprint> all = new ArrayList<>();
        for (String name : names("*" + RECORD)) {
            find(name.substring(0, name.length() - RECORD.length())).ifPresent(all::add);
        }
        return all;
    }

    /** Removes the record, unless the id has passed to another sandbox. */
    void remove(Footprint footprint) throws IOException {
        String id = footprint.info().id();
        if (find(id).filter(found -> found.marker().equals(footprint.marker())).isPresent()) {
            Files.deleteIfExists(record(id));
        }
    }

    /** Removes this provider's launcher and those of dead processes. A provider that loses its own makes another. */
    synchronized void close() throws IOException {
        for (String name : names(LAUNCHER + "*")) {
            String pid = name.split("-", -1)[1];
            boolean orphan = pid.matches("[0-9]{1,9}")
                    && ProcessHandle.of(Long.parseLong(pid)).isEmpty();
            if (orphan || folder.resolve(name).equals(launcher)) {
                Files.deleteIfExists(folder.resolve(name));
            }
        }
        try {
            if (isDefault && isPresent()) {
                Files.deleteIfExists(folder);
            }
        } catch (DirectoryNotEmptyException ignored) {
            // Others still use it.
        }
    }

    /** Returns whether this provider has ever found the folder there and fit for use. */
    boolean wasUsed() {
        return used;
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    List<String> names(String glob) throws IOException {
        List<String> names = new ArrayList<>();
        if (isPresent()) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
                entries.forEach(entry -> names.add(entry.getFileName().toString()));
            } catch (NoSuchFileException ignored) {
                // The last provider has just closed.
            }
        }
        return names;
    }

    /** Returns whether the folder exists, and refuses one in which someone else could plant a launcher or a record. */
    private boolean isPresent() throws IOException {
        Map<String, Object> status;
        try {
            status = Files.readAttributes(folder, "unix:uid,mode,isDirectory", NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (!Boolean.TRUE.equals(status.get("isDirectory"))
                || !Integer.valueOf(uid).equals(status.get("uid"))
                || ((int) status.getOrDefault("mode", 0777) & 0022) != 0) {
            throw Unavailable.because(
                    folder + " is not a folder that only this user can write.",
                    "Remove it, or name another in the 'state' setting.");
        }
        used = true;
        return true;
    }

    private Path record(String id) {
        return folder.resolve(id + RECORD);
    }

    private static void write(Path file, byte[] bytes) throws IOException {
        OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW);
        try (out) {
            out.write(bytes);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }
}
