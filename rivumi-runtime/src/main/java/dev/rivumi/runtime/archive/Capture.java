package dev.rivumi.runtime.archive;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/**
 * Copies folders of a sandbox into an archive, in bounded heap. No link is followed, and FIFOs, sockets and devices are
 * left out. What cannot be kept fails with {@code LIMIT_EXCEEDED} or {@code BAD_PATH}.
 */
public final class Capture {
    private static final int MAX_ENTRIES = 1_000_000;
    private static final int MAX_ENTRIES_AT_ONCE = 50_000;
    private static final int MAX_PATH_CHARS = 1_024;

    /** A header without its path and link target, which take at most three bytes a character. */
    private static final int HEADER_BYTES = 32;

    private final Sandbox sandbox;
    private final Predicate<String> leftOut;
    private final long maxBytes;
    private final DataOutputStream out;
    private long bytes;
    private int entries;

    private Capture(Sandbox sandbox, Predicate<String> leftOut, long maxBytes, OutputStream out) {
        this.sandbox = sandbox;
        this.leftOut = leftOut;
        this.maxBytes = maxBytes;
        this.out = new DataOutputStream(new BufferedOutputStream(out, Archive.BUFFER_BYTES));
    }

    /** Reads the folders, except the files and folders that {@code leftOut} picks by their absolute paths. */
    public static Archive.Source of(Sandbox sandbox, List<String> folders, Predicate<String> leftOut, long maxBytes) {
        return out -> {
            try {
                new Capture(sandbox, leftOut, maxBytes, out).copyAll(folders);
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        };
    }

    private void copyAll(List<String> folders) throws IOException {
        folders.forEach(this::copyTree);
        Entry.writeEnd(out);
        out.flush();
    }

    /** A tree that is too large for one listing is taken folder by folder. */
    private void copyTree(String root) {
        List<Entry> listing;
        try {
            listing = list(root, true);
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.LIMIT_EXCEEDED) {
                throw e;
            }
            copyLevel(root).forEach(this::copyTree);
            return;
        }
        copy(listing);
    }

    private List<String> copyLevel(String root) {
        List<Entry> level = list(root, false);
        copy(level);
        return level.stream().filter(Entry::isFolder).map(Entry::path).toList();
    }

    private List<Entry> list(String root, boolean deep) {
        Predicate<String> kept = path -> !leftOut.test(root + "/" + path);
        Predicate<String> enter = path -> deep && kept.test(path) && isKeepable(root + "/" + path);
        List<FileInfo> found = sandbox.walk(root, enter, MAX_ENTRIES_AT_ONCE).stream()
                .filter(info -> info.type() != FileInfo.Type.SPECIAL)
                .toList();
        Set<String> parents = new HashSet<>();
        found.forEach(info ->
                parents.add(info.path().substring(0, Math.max(0, info.path().lastIndexOf('/')))));
        return found.stream()
                .filter(info -> kept.test(info.path()))
                .map(info -> entry(root + "/" + info.path(), info, parents.contains(info.path())))
                .toList();
    }

    private static Entry entry(String path, FileInfo info, boolean isParent) {
        if (!isKeepable(path) || !Texts.isWellFormed(info.linkTarget().orElse(""))) {
            throw new SandboxException(
                    SandboxException.Kind.BAD_PATH,
                    Texts.quote(path) + " is not UTF-8, or is longer than " + MAX_PATH_CHARS
                            + " characters. Rename or remove it.");
        }
        Entry.Kind kind = switch (info.type()) {
            case FOLDER -> isParent ? Entry.Kind.FOLDER : Entry.Kind.BARE_FOLDER;
            case LINK -> Entry.Kind.LINK;
            case FILE, SPECIAL -> Entry.Kind.FILE;
        };
        return new Entry(kind, path, info.mode(), info.size(), info.linkTarget().orElse(""));
    }

    private static boolean isKeepable(String path) {
        return path.length() <= MAX_PATH_CHARS && Texts.isWellFormed(path);
    }

    private void copy(List<Entry> listing) {
        listing.forEach(this::count);
        Map<String, Entry> small = new LinkedHashMap<>();
        listing.stream().filter(entry -> entry.kind() != Entry.Kind.FILE).forEach(this::header);
        for (Entry entry : listing) {
            if (entry.isLarge()) {
                stream(entry);
            } else if (entry.kind() == Entry.Kind.FILE) {
                small.put(entry.path(), entry);
            }
        }
        sandbox.read(small.keySet(), Entry.MAX_BYTES_IN_HEAP, (path, content) -> {
            Entry entry = Objects.requireNonNull(small.get(path), "The backend read a file that was not asked for.");
            requireUnchanged(entry, content.length == entry.size());
            header(entry);
            append(content);
        });
    }

    /** Counts by the listing, so that a huge sparse file is refused before it is read. */
    private void count(Entry entry) {
        long header =
                HEADER_BYTES + 3L * (entry.path().length() + entry.linkTarget().length());
        if (++entries > MAX_ENTRIES || entry.size() > maxBytes - bytes - header) {
            throw new SandboxException(
                    SandboxException.Kind.LIMIT_EXCEEDED,
                    "With " + Texts.quote(entry.path()) + " there are more than " + Texts.number(maxBytes)
                            + " bytes or " + Texts.number(MAX_ENTRIES) + " entries to keep.");
        }
        bytes += header + entry.size();
    }

    private void stream(Entry entry) {
        header(entry);
        AtomicLong missing = new AtomicLong(entry.size());
        CommandResult cat = sandbox.run(Command.of("cat", entry.path())
                .withMaxOutputBytes(1_000)
                .withListener((stderr, piece) -> {
                    if (!stderr) {
                        requireUnchanged(entry, missing.addAndGet(-piece.length) >= 0);
                        append(piece);
                    }
                }));
        Programs.require(cat, "read " + Texts.quote(entry.path()));
        requireUnchanged(entry, missing.get() == 0);
    }

    private static void requireUnchanged(Entry entry, boolean unchanged) {
        if (!unchanged) {
            throw new SandboxException(
                    SandboxException.Kind.BAD_PATH,
                    Texts.quote(entry.path()) + " changed while it was being read. Let commands finish first.");
        }
    }

    private void header(Entry entry) {
        try {
            entry.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void append(byte[] content) {
        try {
            out.write(content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
