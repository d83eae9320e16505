package dev.rivumi.runtime.trees;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Gets files from a sandbox whose processes go on, and copies only those whose {@link FileStamp} has changed. A file that
 * has grown since it was listed is taken as it is now, and one that is gone is left out. For one reading.
 */
public final class ChangedFiles implements TreeReader.Source {
    private final Sandbox sandbox;
    private final Spool spool;
    private final Tree earlier;
    private final Map<String, FileStamp> earlierStamps;
    private final Map<String, FileStamp> stamps = new HashMap<>();
    private final byte[] buffer = new byte[64 << 10];
    private long room;

    /** @param earlier what the stamps are of, from the sandbox's root */
    public ChangedFiles(
            Sandbox sandbox, Spool spool, Tree earlier, Map<String, FileStamp> earlierStamps, long maxBytes) {
        this.sandbox = sandbox;
        this.spool = spool;
        this.earlier = earlier;
        this.earlierStamps = earlierStamps;
        room = maxBytes;
    }

    /** Returns the stamps of the contents that were handed over, by absolute path. */
    public Map<String, FileStamp> stamps() {
        return stamps;
    }

    @Override
    public void read(String folder, List<FileInfo> files, BiConsumer<FileInfo, Content> consumer) {
        Map<String, FileInfo> byPath = new LinkedHashMap<>();
        files.forEach(file -> byPath.put(folder + "/" + file.path(), file));
        stamps.putAll(FileStamp.ofAll(sandbox, List.copyOf(byPath.keySet())));
        Deque<Map.Entry<String, FileInfo>> changed = new ArrayDeque<>();
        for (Map.Entry<String, FileInfo> file : byPath.entrySet()) {
            Optional<Content> known = unchanged(file.getKey());
            if (known.isPresent()) {
                spend(known.get().size(), file.getKey());
                consumer.accept(file.getValue(), known.get());
            } else {
                changed.add(file);
            }
        }
        while (!changed.isEmpty()) {
            copyUntilOneIsGone(changed, consumer);
        }
    }

    private Optional<Content> unchanged(String path) {
        FileStamp stamp = stamps.get(path);
        return stamp != null && stamp.equals(earlierStamps.get(path))
                ? earlier.find(path.substring(1)).filter(Entry::isFile).map(Entry::content)
                : Optional.empty();
    }

    /** Files come in order, so the one that fails is the first that is left. */
    private void copyUntilOneIsGone(Deque<Map.Entry<String, FileInfo>> left, BiConsumer<FileInfo, Content> consumer) {
        try {
            sandbox.stream(left.stream().map(Map.Entry::getKey).toList(), room, (path, in) -> {
                Content content = copy(path, in);
                consumer.accept(left.remove().getValue(), content);
            });
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.NOT_FOUND) {
                throw e;
            }
            stamps.remove(left.remove().getKey());
        }
    }

    /** The file may have changed since it was stamped, so the checksum that counts is that of the copy. */
    private Content copy(String path, InputStream in) throws IOException {
        Cksum cksum = new Cksum();
        Content content = spool.write(out -> {
            for (int count; (count = in.read(buffer)) >= 0; ) {
                spend(count, path);
                out.write(buffer, 0, count);
                cksum.consume(buffer, count);
            }
        });
        stamps.computeIfPresent(path, (same, stamp) -> new FileStamp(stamp.modified(), cksum.finish()));
        return content;
    }

    private void spend(long bytes, String path) {
        room -= bytes;
        if (room < 0) {
            throw new SandboxException(
                    SandboxException.Kind.LIMIT_EXCEEDED, "With " + Texts.quote(path) + " there is too much to keep.");
        }
    }
}
