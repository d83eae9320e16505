package dev.rivumi.sandbox.guest.backend;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringReader;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;

/**
 * A private folder in which one user's providers record each sandbox of this machine before any of it exists. From
 * that, another process can list and remove what a dead one left. Thread-safe.
 */
public final class RecordFolder {
    /**
     * A recorded sandbox.
     *
     * @param info what a listing says of it
     * @param marker a random word on the command line of its processes; empty if the record was never finished
     * @param notes whatever else the backend needs to remove it
     */
    public record Entry(SandboxInfo info, String marker, Map<String, String> notes) {
        /** Copies the notes. */
        public Entry {
            notes = Map.copyOf(notes);
        }
    }

    private static final String SUFFIX = ".sandbox";
    private static final String LABEL = "label.";

    /** No spec has any other id, and an id must not name a path. */
    private static final Pattern ID = Pattern.compile("[a-z0-9-]{1,48}");

    private static final Pattern MILLIS = Pattern.compile("[0-9]{1,18}");

    private final Path folder;

    /** Does no I/O. */
    public RecordFolder(Path folder) {
        this.folder = folder;
    }

    /** Makes the folder if it is missing, and returns as {@link #exists} does: another process may have removed it. */
    public boolean create() throws IOException {
        Files.createDirectories(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return exists();
    }

    /** Returns whether the folder exists, and refuses one in which someone else could plant a record or a program. */
    public boolean exists() throws IOException {
        Map<String, Object> status;
        try {
            status = Files.readAttributes(folder, "unix:uid,mode,isDirectory", NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
            return false;
        }
        if (!Boolean.TRUE.equals(status.get("isDirectory"))
                || !Integer.valueOf(HostProcesses.uid()).equals(status.get("uid"))
                || ((int) status.getOrDefault("mode", 0777) & 0022) != 0) {
            throw SandboxException.unavailable(
                    folder + " is not a folder that only this user can write.",
                    "Remove it, or name another in the 'state' setting.");
        }
        return true;
    }

    /** Records a sandbox in the folder, which must have been created, and refuses an id that is recorded already. */
    public void add(Entry entry) throws IOException {
        Properties fields = new Properties();
        fields.putAll(entry.notes());
        fields.setProperty("marker", entry.marker());
        fields.setProperty("created", Long.toString(entry.info().createdAt().toEpochMilli()));
        entry.info().labels().forEach((name, value) -> fields.setProperty(LABEL + name, value));
        Path file = file(entry.info().id());
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE_NEW)) {
            fields.store(out, null);
        } catch (FileAlreadyExistsException e) {
            throw Launch.idInUse(entry.info().id());
        } catch (IOException e) {
            Files.deleteIfExists(file);
            throw e;
        }
    }

    /** Returns the record of an id, if there is one. */
    public Optional<Entry> find(String id) throws IOException {
        if (!ID.matcher(id).matches() || !exists()) {
            return Optional.empty();
        }
        Properties fields = new Properties();
        try {
            fields.load(new StringReader(new String(Files.readAllBytes(file(id)), UTF_8)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
        Map<String, String> labels = new HashMap<>();
        Map<String, String> notes = new HashMap<>();
        for (String name : fields.stringPropertyNames()) {
            if (name.startsWith(LABEL)) {
                labels.put(name.substring(LABEL.length()), fields.getProperty(name));
            } else if (!name.equals("marker") && !name.equals("created")) {
                notes.put(name, fields.getProperty(name));
            }
        }
        String millis = fields.getProperty("created", "");
        Instant created = Instant.ofEpochMilli(MILLIS.matcher(millis).matches() ? Long.parseLong(millis) : 0);
        return Optional.of(new Entry(SandboxInfo.of(id, labels, created), fields.getProperty("marker", ""), notes));
    }

    /** Returns whether the id is still this sandbox's. */
    public boolean has(Entry entry) throws IOException {
        return find(entry.info().id())
                .filter(found -> found.marker().equals(entry.marker()))
                .isPresent();
    }

    /** Returns every recorded sandbox. */
    public List<SandboxInfo> list() throws IOException {
        List<SandboxInfo> all = new ArrayList<>();
        for (String name : names("*" + SUFFIX)) {
            find(name.substring(0, name.length() - SUFFIX.length())).ifPresent(entry -> all.add(entry.info()));
        }
        return all;
    }

    /** Returns the names in the folder that match a glob. A backend may keep files of its own there. */
    public List<String> names(String glob) throws IOException {
        List<String> names = new ArrayList<>();
        if (exists()) {
            try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder, glob)) {
                entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
            } catch (NoSuchFileException ignored) {
                // The last provider has just closed.
            }
        }
        return names;
    }

    /** Removes the record, unless the id has passed to another sandbox. Do this last. */
    public void remove(Entry entry) throws IOException {
        if (has(entry)) {
            Files.deleteIfExists(file(entry.info().id()));
        }
    }

    private Path file(String id) {
        return folder.resolve(id + SUFFIX);
    }
}
