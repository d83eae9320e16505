package dev.rivumi.core.change;

import dev.rivumi.core.internal.LinkRules;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A change as a result keeps it: the new file whole, and of the old one only a fingerprint.
 *
 * @param original null if the file is new
 * @param after null if it was deleted
 */
public record FileEdit(
        String path,
        @Nullable FileVersion original,
        @Nullable Entry after) {
    public FileEdit {
        PathRules.problem(path).ifPresent(problem -> {
            throw new IllegalArgumentException("The changed path " + Texts.quote(path) + " " + problem + ".");
        });
        if (after != null && after.isLink()) {
            LinkRules.spellingProblem(after.linkTarget()).ifPresent(problem -> {
                throw new IllegalArgumentException("The target of the link " + Texts.quote(path) + " " + problem + ".");
            });
        } else if (after != null) {
            after = Entry.file(path, after.executable(), after.content());
        }
    }

    public static FileEdit between(@Nullable Entry before, @Nullable Entry after) {
        return new FileEdit(new Change(before, after).path(), before == null ? null : FileVersion.of(before), after);
    }
}
