package dev.rivumi.core.change;

import dev.rivumi.core.internal.Links;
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
public record Edit(
        String path,
        @Nullable Fingerprint original,
        @Nullable Entry after) {
    public Edit {
        PathRules.problem(path).ifPresent(problem -> {
            throw new IllegalArgumentException("The changed path " + Texts.quote(path) + " " + problem + ".");
        });
        if (after != null && after.isLink()) {
            Links.spellingProblem(after.linkTarget()).ifPresent(problem -> {
                throw new IllegalArgumentException("The target of the link " + Texts.quote(path) + " " + problem + ".");
            });
        } else if (after != null) {
            after = Entry.file(path, after.executable(), after.content());
        }
    }

    public static Edit between(@Nullable Entry before, @Nullable Entry after) {
        return new Edit(new Change(before, after).path(), before == null ? null : Fingerprint.of(before), after);
    }
}
