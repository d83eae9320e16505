package dev.rivumi.core.change;

import dev.rivumi.core.internal.Texts;
import java.io.IOException;
import java.util.List;

/** Some changes do not fit a folder. */
public final class ChangesDoNotFitException extends IOException {
    private static final long serialVersionUID = 1L;

    private final String[] paths;

    private ChangesDoNotFitException(String cause, List<String> paths, String remedy) {
        super("Nothing was applied, because " + cause + " " + Texts.quoteSome(paths) + ". " + remedy);
        this.paths = paths.toArray(String[]::new);
    }

    static ChangesDoNotFitException differs(List<String> paths) {
        return new ChangesDoNotFitException(
                "the folder differs from the run's original files at",
                paths,
                "Run again on the current files, or merge the patch with git apply.");
    }

    static ChangesDoNotFitException merged(List<String> paths) {
        return new ChangesDoNotFitException(
                "this file system takes another name, which differs only by case or Unicode form, for",
                paths,
                "Use commitTo, or apply the changes on a file system that keeps such names apart.");
    }

    static ChangesDoNotFitException outsideCheckout(List<String> paths) {
        return new ChangesDoNotFitException(
                "outside this sparse checkout git already tracks",
                paths,
                "Widen the checkout with git sparse-checkout add, and run again.");
    }

    public List<String> paths() {
        return List.of(paths);
    }
}
