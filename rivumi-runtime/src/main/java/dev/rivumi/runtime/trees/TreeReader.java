package dev.rivumi.runtime.trees;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * Copies whole folders of a sandbox into trees, under one cap. No link is followed, and FIFOs, sockets and devices are
 * left out. What cannot be kept fails with {@code LIMIT_EXCEEDED} or {@code BAD_PATH}.
 */
public final class TreeReader {
    public static final int MAX_ENTRIES = 1_000_000;
    public static final int MAX_PATH_CHARS = 1_024;

    private static final int MAX_ENTRIES_AT_ONCE = 50_000;
    /** What an entry takes in a store besides its content, path and link target. */
    private static final int ENTRY_BYTES = 64;

    /** Gets the contents of listed files, whose paths are relative to the folder. */
    @FunctionalInterface
    public interface Source {
        void read(String folder, List<FileInfo> files, BiConsumer<FileInfo, Content> consumer);
    }

    private final Sandbox sandbox;
    private final Source source;
    private final Predicate<String> leftOut;
    private final long maxBytes;
    private long bytes;
    private int count;

    /** @param leftOut picks files and folders by their absolute paths */
    public TreeReader(Sandbox sandbox, Spool spool, Predicate<String> leftOut, long maxBytes) {
        this(
                sandbox,
                (folder, files, consumer) -> ListedFiles.copy(sandbox, folder, files, spool, consumer::accept),
                leftOut,
                maxBytes);
    }

    public TreeReader(Sandbox sandbox, Source source, Predicate<String> leftOut, long maxBytes) {
        this.sandbox = sandbox;
        this.source = source;
        this.leftOut = leftOut;
        this.maxBytes = maxBytes;
    }

    public Tree read(String folder) {
        List<Entry> entries = new ArrayList<>();
        readFolder(folder, "", entries);
        return Tree.of(entries);
    }

    /** A folder that is too large for one listing is taken level by level. */
    private void readFolder(String folder, String prefix, List<Entry> entries) {
        List<FileInfo> listing;
        boolean whole = true;
        try {
            listing = list(folder, true);
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.LIMIT_EXCEEDED) {
                throw e;
            }
            listing = list(folder, false);
            whole = false;
        }
        // A folder that holds only what is left out, such as a tool's generated settings, is not an empty one.
        Set<String> parents =
                listing.stream().map(info -> Entry.parentOf(info.path())).collect(Collectors.toSet());
        List<FileInfo> kept = listing.stream()
                .filter(info -> !leftOut.test(folder + "/" + info.path()))
                .toList();
        kept.forEach(info -> admit(folder + "/" + info.path(), info));
        add(folder, prefix, kept, parents, entries);
        for (FileInfo info : kept) {
            if (!whole && info.type() == FileInfo.Type.FOLDER) {
                readFolder(folder + "/" + info.path(), prefix + info.path() + "/", entries);
            }
        }
    }

    private List<FileInfo> list(String folder, boolean deep) {
        Predicate<String> enter = path -> deep && !leftOut.test(folder + "/" + path) && isKeepable(folder + "/" + path);
        return sandbox.walk(folder, enter, MAX_ENTRIES_AT_ONCE).stream()
                .filter(info -> info.type() != FileInfo.Type.SPECIAL)
                .toList();
    }

    private void add(String folder, String prefix, List<FileInfo> listing, Set<String> parents, List<Entry> entries) {
        List<FileInfo> files = new ArrayList<>();
        for (FileInfo info : listing) {
            String path = prefix + info.path();
            if (info.type() == FileInfo.Type.FILE) {
                files.add(info);
            } else if (info.type() == FileInfo.Type.LINK) {
                entries.add(Entry.link(path, info.linkTarget().orElseThrow()));
            } else if (!parents.contains(info.path()) || info.mode() != TreeWriter.USUAL_FOLDER_MODE) {
                entries.add(Entry.folder(path, info.mode()));
            }
        }
        source.read(
                folder, files, (info, content) -> entries.add(Entry.file(prefix + info.path(), info.mode(), content)));
    }

    /** Counts by the listing, so that a huge sparse file is refused before it is read. */
    private void admit(String path, FileInfo info) {
        String target = info.linkTarget().orElse("");
        if (!isKeepable(path) || !Texts.isWellFormed(target)) {
            throw new SandboxException(
                    SandboxException.Kind.BAD_PATH,
                    Texts.quote(path) + " is not UTF-8, or is longer than " + MAX_PATH_CHARS
                            + " characters. Rename or remove it.");
        }
        long overhead = ENTRY_BYTES + 3L * (path.length() + target.length());
        if (++count > MAX_ENTRIES || info.size() > maxBytes - bytes - overhead) {
            throw new SandboxException(
                    SandboxException.Kind.LIMIT_EXCEEDED,
                    "With " + Texts.quote(path) + " there are more than " + Texts.number(maxBytes) + " bytes or "
                            + Texts.number(MAX_ENTRIES) + " entries to keep.");
        }
        bytes += overhead + info.size();
    }

    private static boolean isKeepable(String path) {
        return path.length() <= MAX_PATH_CHARS && Texts.isWellFormed(path);
    }
}
