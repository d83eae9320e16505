package dev.rivumi.git.load;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.repository.GitEnvironment;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;

/**
 * How git sees one folder's entries.
 *
 * @param path the folder's path from the checkout's root
 * @param rules the ignore rules in force; the folder's own join them through {@link #withIgnoreFileOf}
 * @param ignored whether the folder is itself ignored, so that only tracked files count
 */
record GitView(WorkTree checkout, String path, IgnoreRules rules, boolean ignored) {
    static GitView outside(Path folder, GitEnvironment environment) throws IOException {
        return atRootOf(new WorkTree(folder, null, environment, IgnoreRules.none()));
    }

    /** Returns nothing for a project that merely lies in a folder which the repository ignores. */
    static Optional<GitView> inside(GitRepository repository, Path folder) throws IOException {
        Path at = repository
                .workTree()
                .orElseThrow(() -> LoadRefusals.of(Texts.quote(folder.toString()) + " is a bare repository or git's own"
                        + " folder, and has no work tree. Load it with commit(repository, \"HEAD\")."));
        GitView view = atRootOf(new WorkTree(at, repository, repository.environment(), IgnoreRules.none()));
        for (String name : repository.prefix().split("/", -1)) {
            if (!name.isEmpty()) {
                view = view.withIgnoreFileOf(at).enter(name);
                at = at.resolve(folder.getName(at.getNameCount()));
            }
        }
        return view.isEmpty() ? Optional.empty() : Optional.of(view);
    }

    /** Returns the view of a folder that holds a {@code .git}. A submodule has only its own rules. */
    GitView orOwnRepository(Path folder) throws IOException {
        if (path.isEmpty() || checkout.tracksBelow(path)) {
            return this;
        }
        try (GitRepository nested =
                GitRepository.rootedAt(folder, checkout.environment()).orElse(null)) {
            return nested == null ? this : atRootOf(new WorkTree(folder, nested, checkout.environment(), rules));
        }
    }

    GitView withIgnoreFileOf(Path folder) throws IOException {
        return ignored ? this : new GitView(checkout, path, rules.with(path, IgnoreFiles.ofFolder(folder)), false);
    }

    GitView enter(String name) {
        String child = child(name);
        return new GitView(checkout, child, rules, ignores(child, true));
    }

    /** Returns whether git would take nothing from the folder. */
    boolean isEmpty() throws IOException {
        return ignored
                && !checkout.tracksBelow(path)
                && checkout.tracked(path).filter(entry -> entry.isSubmodule()).isEmpty();
    }

    boolean ignores(String child, boolean isFolder) {
        return ignored || rules.ignores(child, isFolder);
    }

    String child(String name) {
        return Entry.pathIn(path, name);
    }

    static GitView atRootOf(WorkTree checkout) {
        return new GitView(checkout, "", checkout.exclusions(), false);
    }
}
