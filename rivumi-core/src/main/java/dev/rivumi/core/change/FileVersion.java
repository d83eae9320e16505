package dev.rivumi.core.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;

/**
 * Enough of a file or link to know it again.
 *
 * @param digest of a file's bytes, or of a link's target
 * @param mode as git has it
 */
public record FileVersion(Digest digest, int mode) {
    public static final int PLAIN = 0100644;
    public static final int EXECUTABLE = 0100755;
    public static final int LINK = Entry.LINK;

    public static FileVersion of(Entry entry) {
        return entry.isLink()
                ? new FileVersion(Digest.of(entry.linkTarget().getBytes(UTF_8)), LINK)
                : new FileVersion(entry.content().digest(), entry.executable() ? EXECUTABLE : PLAIN);
    }

    public boolean isLink() {
        return mode == LINK;
    }

    public boolean executable() {
        return mode == EXECUTABLE;
    }
}
