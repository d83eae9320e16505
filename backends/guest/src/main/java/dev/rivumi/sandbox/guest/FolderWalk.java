package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.SandboxException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Lists a tree level by level. The guest gives bare names and the host builds each path, so none can lead outside. */
final class FolderWalk {
    private static final int ENTRY_HEADER = 12;
    private static final int MAX_NAME_BYTES = 255;

    /** A path costs the sandbox one name, and the host its whole length. So a count of entries alone bounds no heap. */
    private static final int MEAN_CHARACTERS = 256;

    private static final long SPARE_CHARACTERS = 16 << 20;

    /** Added to the mode of an entry that is still the layer's. */
    private static final int UNCHANGED = 1 << 16;

    private final GuestLink link;
    private final Frame.Type request;
    private final String folder;
    private final String root;
    private final Predicate<String> enter;
    private final int maxEntries;
    private final Deque<String> pending = new ArrayDeque<>(List.of(""));
    private final List<FileInfo> found = new ArrayList<>();
    private int count;
    private long characters;

    /** The request is {@code LIST} or {@code CHANGES}. */
    FolderWalk(GuestLink link, Frame.Type request, String folder, Predicate<String> enter, int maxEntries) {
        this.link = link;
        this.request = request;
        this.folder = folder;
        this.root = GuestPaths.absolute(folder);
        this.enter = enter;
        this.maxEntries = maxEntries;
    }

    List<FileInfo> run() {
        WaitBudget budget = link.newBudget();
        while (!pending.isEmpty()) {
            List<String> batch = new ArrayList<>();
            while (!pending.isEmpty() && batch.size() < FileTransfer.BATCH) {
                batch.add(pending.remove());
            }
            try (Channel channel =
                    link.open(request, batch.stream().map(this::absolute).toList())) {
                batch.forEach(parent -> list(channel, parent, budget));
                channel.take(budget, Frame.Type.END);
            }
        }
        return List.copyOf(found);
    }

    private String absolute(String relative) {
        return relative.isEmpty() ? root : root + "/" + relative;
    }

    private void list(Channel channel, String parent, WaitBudget budget) {
        SortedMap<String, FileInfo> entries = new TreeMap<>();
        Frame frame = channel.take(budget, Frame.Type.DATA, Frame.Type.NEXT);
        while (frame.type() == Frame.Type.DATA) {
            for (ByteBuffer bytes = ByteBuffer.wrap(frame.payload()); bytes.hasRemaining(); ) {
                FileInfo entry = parse(bytes, parent);
                admit(entry);
                entries.put(entry.path(), entry);
            }
            frame = channel.take(budget, Frame.Type.DATA, Frame.Type.NEXT);
        }
        // A running command may have removed a folder since its parent was listed.
        if (frame.number() != 0 && (frame.number() != GuestPaths.ENOENT || parent.isEmpty())) {
            throw GuestPaths.failure(frame.number(), "list", parent.isEmpty() ? folder : absolute(parent));
        }
        for (FileInfo entry : entries.values()) {
            found.add(entry);
            if (entry.type() == FileInfo.Type.FOLDER && !entry.unchanged() && enter.test(entry.path())) {
                if (GuestPaths.tooLong(absolute(entry.path()))) {
                    throw tooMuch(absolute(entry.path()), "its path is longer than " + GuestPaths.MAX_BYTES + " bytes");
                }
                pending.add(entry.path());
            }
        }
    }

    private void admit(FileInfo entry) {
        if (++count > maxEntries) {
            throw tooMuch(folder, "it holds more than " + maxEntries + " entries");
        }
        characters += entry.path().length() + entry.linkTarget().orElse("").length();
        if (characters > SPARE_CHARACTERS + (long) count * MEAN_CHARACTERS) {
            throw tooMuch(folder, "its many paths and link targets average over " + MEAN_CHARACTERS + " characters");
        }
    }

    private FileInfo parse(ByteBuffer bytes, String parent) {
        if (bytes.remaining() < ENTRY_HEADER) {
            throw link.violation("half an entry");
        }
        int mode = bytes.getInt();
        long size = bytes.getLong();
        String name = string(bytes, MAX_NAME_BYTES);
        String target = string(bytes, GuestPaths.MAX_BYTES);
        if (size < 0 || name.isEmpty() || name.equals(".") || name.equals("..") || name.contains("/")) {
            throw link.violation("an entry that no folder can hold");
        }
        FileInfo.Type type = switch (mode & 0170000) {
            case 0100000 -> FileInfo.Type.FILE;
            case 0040000 -> FileInfo.Type.FOLDER;
            case 0120000 -> FileInfo.Type.LINK;
            default -> FileInfo.Type.SPECIAL;
        };
        FileInfo entry = FileInfo.of(
                parent.isEmpty() ? name : parent + "/" + name,
                type,
                type == FileInfo.Type.FILE ? size : 0,
                mode & 0777,
                type == FileInfo.Type.LINK ? target : "");
        return request == Frame.Type.CHANGES && (mode & UNCHANGED) != 0 ? entry.asUnchanged() : entry;
    }

    private String string(ByteBuffer bytes, int maxBytes) {
        int start = bytes.position();
        while (bytes.hasRemaining() && bytes.position() - start <= maxBytes) {
            if (bytes.get() == 0) {
                return GuestPaths.decode(bytes.array(), bytes.arrayOffset() + start, bytes.position() - 1 - start);
            }
        }
        throw link.violation("a name that does not end");
    }

    private static SandboxException tooMuch(String path, String why) {
        return GuestPaths.failure(SandboxException.Kind.LIMIT_EXCEEDED, "list", path, why);
    }
}
