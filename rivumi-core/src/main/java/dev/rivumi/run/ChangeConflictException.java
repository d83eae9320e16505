package dev.rivumi.run;

import dev.rivumi.core.change.ChangesDoNotFitException;
import java.io.IOException;
import java.util.List;

/** A run's changes do not fit a folder, so none were applied. The message says why. */
public final class ChangeConflictException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String[] paths;

    ChangeConflictException(ChangesDoNotFitException misfit) {
        super(misfit.getMessage());
        this.paths = misfit.paths().toArray(String[]::new);
    }

    /** Returns the paths of the changes that do not fit. */
    public List<String> paths() {
        return List.of(paths);
    }
}
