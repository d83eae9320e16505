package dev.rivumi.runtime.patch;

import dev.rivumi.request.SourceFile;
import dev.rivumi.run.FileChange;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Both sides of one text file's change.
 *
 * @param before null for a new file
 * @param after null for a deleted file
 */
record EditedFile(@Nullable SourceFile before, @Nullable SourceFile after) {
    String path() {
        return Objects.requireNonNull(after != null ? after : before).path();
    }

    FileChange toChange() {
        if (after == null) {
            return FileChange.deleted(Objects.requireNonNull(before));
        }
        return before == null ? FileChange.added(after) : FileChange.modified(before, after);
    }
}
