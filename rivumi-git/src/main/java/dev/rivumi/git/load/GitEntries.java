package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import org.eclipse.jgit.lib.FileMode;

/** Turns what git records into a tree's entries. */
final class GitEntries {
    private static final int MAX_TARGET_BYTES = 4_096;

    private GitEntries() {}

    /** Gives an entry git's mode. Git keeps a link's target as a file's content, also on disk if it has no links. */
    static Entry withMode(Entry entry, FileMode mode) {
        if (entry.isLink()) {
            return entry;
        }
        if (FileMode.SYMLINK.equals(mode.getBits())) {
            if (entry.size() > MAX_TARGET_BYTES) {
                throw badTarget(entry.path(), "is too long");
            }
            return link(entry.path(), entry.content().toBytes());
        }
        boolean executable = FileMode.EXECUTABLE_FILE.equals(mode.getBits());
        return executable == entry.executable() ? entry : Entry.file(entry.path(), executable, entry.content());
    }

    static Entry link(String path, byte[] target) {
        if (!Texts.isText(target)) {
            throw badTarget(path, "is not UTF-8");
        }
        return Entry.link(path, new String(target, UTF_8));
    }

    private static RuntimeException badTarget(String path, String problem) {
        return LoadRefusals.of("The target of the link " + Texts.quote(path) + " " + problem + ". Fix or ignore it.");
    }
}
