package dev.rivumi.git.load;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.ignore.IgnoreRules.Match;
import dev.rivumi.git.repository.GitEnvironment;
import dev.rivumi.git.repository.GitIndex;
import dev.rivumi.git.repository.GitIndex.Tracked;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.FileMode;
import org.jspecify.annotations.Nullable;

/** What git knows of one work tree, by paths from its root. Outside a repository it tracks nothing. Thread-safe. */
final class WorkTree {
    private final Path root;
    private final GitEnvironment environment;
    private final GitIndex index;
    private final boolean trustsExecutableBit;
    private final boolean hasLinks;
    private final IgnoreRules exclusions;
    private final @Nullable IgnoreRules sparse;

    /** Empty unless {@code core.ignorecase} is set. */
    private final NavigableMap<String, Tracked> inAnyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** The rules are given only for their budget, which all the repositories of one load share. */
    WorkTree(Path root, @Nullable GitRepository repository, GitEnvironment environment, IgnoreRules budget)
            throws IOException {
        Config config = repository == null ? GitRepository.configOutside(environment) : repository.config();
        boolean ignoreCase = config.getBoolean("core", "ignoreCase", false);
        IgnoreRules none = budget.restarted(ignoreCase);
        IgnoreRules ofUser = none.with("", IgnoreFiles.ofUser(config, environment, root));
        this.root = root;
        this.environment = environment;
        this.index = repository == null ? GitIndex.EMPTY : repository.index();
        this.trustsExecutableBit = repository == null || config.getBoolean("core", "fileMode", true);
        this.hasLinks = config.getBoolean("core", "symlinks", true);
        this.exclusions = repository == null
                ? ofUser
                : ofUser.with("", IgnoreFiles.read(repository.commonFolder().resolve("info/exclude")));
        this.sparse = repository == null ? null : sparseRules(repository, none);
        if (ignoreCase) {
            index.entries().forEach(entry -> inAnyCase.put(entry.path(), entry));
        }
    }

    private static @Nullable IgnoreRules sparseRules(GitRepository repository, IgnoreRules none) throws IOException {
        Path file = repository.gitFolder().resolve("info/sparse-checkout");
        return repository.config().getBoolean("core", "sparseCheckout", false) && Files.exists(file)
                ? none.with("", IgnoreFiles.read(file))
                : null;
    }

    GitEnvironment environment() {
        return environment;
    }

    /** Returns the rules that are weaker than any .gitignore. */
    IgnoreRules exclusions() {
        return exclusions;
    }

    Optional<Tracked> tracked(String path) throws IOException {
        Optional<Tracked> exact = index.find(path);
        Tracked similar = exact.isPresent() ? null : inAnyCase.get(path);
        return similar != null && isSameOnDisk(similar.path(), path) ? Optional.of(similar) : exact;
    }

    boolean tracksBelow(String folder) {
        String similar = inAnyCase.ceilingKey(folder + "/");
        return index.tracksBelow(folder)
                || (similar != null && similar.regionMatches(true, 0, folder + "/", 0, folder.length() + 1));
    }

    /** Returns whether git would refuse to add a new file here. The nearest folder that a rule matches decides. */
    boolean isOutsideSparseCheckout(String path) {
        if (sparse == null) {
            return false;
        }
        Match match = sparse.match(path, false);
        for (String at = Entry.parentOf(path); match == Match.NONE && !at.isEmpty(); at = Entry.parentOf(at)) {
            match = sparse.match(at, true);
        }
        return match != Match.LISTED;
    }

    /** Returns the mode that git would record. Where the file system cannot be trusted, the index has the say. */
    FileMode modeOf(FileStatus stat, Optional<Tracked> tracked) {
        int recorded = tracked.isPresent() ? tracked.get().mode() : 0;
        if (stat.isLink() || (!hasLinks && FileMode.SYMLINK.equals(recorded))) {
            return FileMode.SYMLINK;
        }
        boolean executable = trustsExecutableBit ? stat.isExecutable() : FileMode.EXECUTABLE_FILE.equals(recorded);
        return executable ? FileMode.EXECUTABLE_FILE : FileMode.REGULAR_FILE;
    }

    private boolean isSameOnDisk(String first, String second) throws IOException {
        Path file = HostPaths.locate(root, first);
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && FileStatus.of(file).equals(FileStatus.of(HostPaths.locate(root, second)));
    }
}
