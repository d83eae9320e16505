package dev.rivumi.run;

import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;

/** A folder no longer matches what a run started from, so none of the run's changes were applied. */
public final class ChangeConflictException extends IOException {
    private static final long serialVersionUID = 1L;
    private static final int MOST_NAMED = 10;

    private final String[] paths;

    ChangeConflictException(List<String> paths) {
        super("Nothing was applied, because the folder differs from the run's original files at "
                + paths.stream().limit(MOST_NAMED).map(Texts::quote).collect(Collectors.joining(", "))
                + (paths.size() > MOST_NAMED ? " and " + (paths.size() - MOST_NAMED) + " more" : "")
                + ". Run again on the current files, or merge the patch with git apply.");
        this.paths = paths.toArray(String[]::new);
    }

    /** Returns the paths of the changes that do not fit. */
    public List<String> paths() {
        return List.of(paths);
    }
}
