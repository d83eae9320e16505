package dev.rivumi.git.load;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.inside.Exclusions;
import dev.rivumi.git.repository.GitIndex;
import dev.rivumi.git.repository.GitRepository;
import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What was left out of a load from a repository's root. For a commit, both its own ignore files and the work tree's
 * count, since a secret is often ignored only later. Nothing is read before it is asked for. Not thread-safe.
 */
final class LoadExclusions implements Exclusions {
    private static final int MAX_ENTRIES = 2_000_000;

    /** A copy that a build made of a file that has since been deleted does not make that file a secret. */
    private static final Set<String> GENERATED_FOLDERS = Set.of(
            ".git", "target", "build", "out", "dist", "bin", "obj", ".gradle", "node_modules", ".venv", "venv", ".tox");

    private final GitRepository repository;
    private final CallerRules callerRules;
    private final Tree files;
    private final boolean ofCommit;
    private final Map<String, GitView> views = new HashMap<>();

    LoadExclusions(GitRepository repository, Source source, Tree files) {
        this.repository = repository;
        this.callerRules = new CallerRules(source.ignored());
        this.files = files;
        this.ofCommit = source.revision() != null;
    }

    @Override
    public Optional<Reason> reason(String path) throws IOException {
        for (String at = path; !at.isEmpty(); at = Entry.parentOf(at)) {
            if (callerRules.leaveOut(at, !at.equals(path))) {
                return Optional.of(Reason.BY_CALLER);
            }
        }
        String folder = Entry.parentOf(path);
        WorkTree checkout = view("", false).checkout();
        if (!ofCommit
                && (checkout.isOutsideSparseCheckout(path)
                        || checkout.tracked(path)
                                .filter(GitIndex.Tracked::skipWorkTree)
                                .isPresent())) {
            return Optional.of(Reason.SPARSE);
        }
        boolean ignored = view(folder, false).ignores(path, false)
                || (ofCommit && view(folder, true).ignores(path, false));
        return ignored ? Optional.of(Reason.IGNORED) : Optional.empty();
    }

    @Override
    public void onDisk(Visitor visitor) throws IOException {
        Optional<Path> root = repository.workTree();
        if (root.isPresent()) {
            Files.walkFileTree(root.get(), new Search(root.get(), visitor));
        }
    }

    /** Returns how git sees a folder, by the ignore files of the commit or of the work tree. */
    private GitView view(String folder, boolean committed) throws IOException {
        String key = committed + "/" + folder;
        GitView view = views.get(key);
        if (view == null) {
            view = folder.isEmpty()
                    ? root()
                    : view(Entry.parentOf(folder), committed).enter(Entry.nameOf(folder));
            view = committed ? withCommittedRules(view) : withRulesOnDisk(view);
            views.put(key, view);
        }
        return view;
    }

    private GitView root() throws IOException {
        Path top = repository.workTree().orElse(repository.commonFolder());
        return GitView.atRootOf(new WorkTree(top, repository, repository.environment(), IgnoreRules.none()));
    }

    private GitView withCommittedRules(GitView view) {
        return files.find(view.child(IgnoreRules.FILE_NAME))
                .map(file -> view.rules().with(view.path(), file.content().toBytes()))
                .map(rules -> new GitView(view.checkout(), view.path(), rules, view.ignored()))
                .orElse(view);
    }

    private GitView withRulesOnDisk(GitView view) throws IOException {
        // A commit's names are not trusted to stay within the work tree.
        boolean isInside =
                view.path().isEmpty() || PathRules.problem(view.path()).isEmpty();
        if (repository.workTree().isEmpty() || !isInside) {
            return view;
        }
        Path folder = HostPaths.locate(repository.workTree().get(), view.path());
        return Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS) ? view.withIgnoreFileOf(folder) : view;
    }

    private final class Search extends SimpleFileVisitor<Path> {
        private final Path root;
        private final Visitor visitor;
        private int entries;

        Search(Path root, Visitor visitor) {
            this.root = root;
            this.visitor = visitor;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            String path = count(folder);
            boolean generated = GENERATED_FOLDERS.contains(Entry.nameOf(path))
                    && files.below(path).isEmpty();
            return generated ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) throws IOException {
            String path = count(file);
            if (attributes.isRegularFile() && files.find(path).isEmpty()) {
                // What only the work tree has, and no rule leaves out, is nothing to a commit.
                Optional<Reason> reason =
                        reason(path).or(() -> ofCommit ? Optional.empty() : Optional.of(Reason.NOT_TAKEN));
                if (reason.isPresent()) {
                    visitor.visit(path, file, attributes.size(), reason.get());
                }
            }
            return FileVisitResult.CONTINUE;
        }

        /** An ignored folder may belong to another user, such as a database in a container. */
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
        }

        private String count(Path entry) {
            if (++entries > MAX_ENTRIES) {
                throw LoadRefusals.of(
                        "The work tree holds more than " + Texts.number(MAX_ENTRIES) + " files, too many to"
                                + " tell whether the history would reveal one. Use a fresh clone, or ask for no history.");
            }
            return HostPaths.textOf(root.relativize(entry));
        }
    }
}
