package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The private folder in which one user's providers record each machine, before any of it exists. Thread-safe. */
final class Records {
    /**
     * A recorded machine.
     *
     * @param marker the name of its folder, and an argument of its monitor; empty if the record was never finished
     */
    record Entry(SandboxInfo info, String marker) {}

    private static final String SUFFIX = ".sandbox";
    private static final String LABEL = "label.";
    private static final Pattern MARKER = Pattern.compile("vm[0-9a-f]{16}");
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Path folder;

    Records(Path folder) {
        this.folder = folder;
    }

    /** It is short because a jail's socket has it in its path twice. */
    static String newMarker() {
        return "vm" + HexFormat.of().toHexDigits(RANDOM.nextLong());
    }

    static SandboxException idInUse(String id) {
        return new SandboxException(Kind.FAILED, "A sandbox with the id " + id + " exists. Choose another id.");
    }

    /** Records a machine, and returns a new folder for it. */
    Path add(Entry entry) throws IOException {
        var owned = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------"));
        Files.createDirectories(folder, owned);
        isPresent();
        Properties fields = new Properties();
        fields.setProperty("marker", entry.marker());
        fields.setProperty("created", Long.toString(entry.info().createdAt().toEpochMilli()));
        entry.info().labels().forEach((name, value) -> fields.setProperty(LABEL + name, value));
        Path file;
        try {
            file = Files.createFile(file(entry.info().id()));
        } catch (FileAlreadyExistsException e) {
            throw idInUse(entry.info().id());
        }
        try (OutputStream out = new FileOutputStream(file.toFile())) {
            fields.store(out, null);
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
        return Files.createDirectory(folder.resolve(entry.marker()), owned);
    }

    Optional<Entry> find(String id) throws IOException {
        // No spec has any other id, and it must not name a path.
        if (!id.matches("[a-z0-9-]{1,48}") || !isPresent()) {
            return Optional.empty();
        }
        Properties fields = new Properties();
        try {
            fields.load(new StringReader(Host.read(file(id).toString())));
        } catch (IOException e) {
            if (Files.notExists(file(id))) {
                return Optional.empty();
            }
            throw e;
        }
        Map<String, String> labels = fields.stringPropertyNames().stream()
                .filter(name -> name.startsWith(LABEL))
                .collect(Collectors.toMap(name -> name.substring(LABEL.length()), fields::getProperty));
        String millis = fields.getProperty("created", "");
        Instant created = Instant.ofEpochMilli(millis.matches("[0-9]{1,18}") ? Long.parseLong(millis) : 0);
        String marker = fields.getProperty("marker", "");
        return Optional.of(new Entry(
                SandboxInfo.of(id, labels, created), MARKER.matcher(marker).matches() ? marker : ""));
    }

    /** Returns whether the id is still this machine's. */
    boolean has(Entry entry) throws IOException {
        return find(entry.info().id())
                .filter(found -> found.marker().equals(entry.marker()))
                .isPresent();
    }

    List<SandboxInfo> all() throws IOException {
        List<SandboxInfo> all = new ArrayList<>();
        if (isPresent()) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*" + SUFFIX)) {
                for (Path file : files) {
                    find(String.valueOf(file.getFileName()).replace(SUFFIX, ""))
                            .ifPresent(entry -> all.add(entry.info()));
                }
            }
        }
        return all;
    }

    /** Removes what is left of a machine that has no process, its record last. */
    void remove(Entry entry) throws IOException {
        if (!entry.marker().isEmpty() && isPresent()) {
            delete(folder.resolve(entry.marker()));
        }
        if (has(entry)) {
            Files.deleteIfExists(file(entry.info().id()));
        }
    }

    /** Follows no link, since a jailed monitor owns its folder. */
    private static void delete(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(path)) {
                for (Path child : children) {
                    delete(child);
                }
            } catch (NoSuchFileException ignored) {
                // Another provider is removing it too.
            }
        }
        Files.deleteIfExists(path);
    }

    /** Returns whether the folder exists, and refuses one in which someone else could plant a record or a socket. */
    private boolean isPresent() throws IOException {
        if (Files.notExists(folder, LinkOption.NOFOLLOW_LINKS)) {
            return false;
        }
        if (!Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                || (int) Files.getAttribute(folder, "unix:uid") != Host.uid()
                || ((int) Files.getAttribute(folder, "unix:mode") & 0022) != 0) {
            throw Unavailable.because(
                    folder + " is not a folder that only this user can write.",
                    "Remove it, or name another in the 'state' setting.");
        }
        return true;
    }

    private Path file(String id) {
        return folder.resolve(id + SUFFIX);
    }
}
