package dev.rivumi.git.load;

import static dev.rivumi.core.internal.Texts.quote;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.eol.LineEndCapture;
import dev.rivumi.git.eol.LineEnds;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.ignore.RulesAbove;
import dev.rivumi.git.inside.OriginCapture;
import dev.rivumi.git.repository.GitEnvironment;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.eclipse.jgit.errors.LargeObjectException;
import org.eclipse.jgit.lib.ObjectId;

/** Loads a commit, or the files of a folder that {@code git add --all} would take. It follows no link. */
public final class GitAwareLoader implements RepositoryLoader {
    private final GitEnvironment environment;

    public GitAwareLoader() {
        this(GitEnvironment.ofProcess());
    }

    GitAwareLoader(GitEnvironment environment) {
        this.environment = environment;
    }

    @Override
    public Loaded load(Source source, RequestPolicy policy) {
        return load(source, policy, false);
    }

    @Override
    public Loaded loadAlone(Path folder, RequestPolicy policy) {
        return load(new Source(folder, null, List.of(), 0, null), policy, true);
    }

    private Loaded load(Source source, RequestPolicy policy, boolean alone) {
        if (!Files.isDirectory(source.location())) {
            throw LoadRefusals.of(quote(source.location().toString()) + " is not a folder. Give the "
                    + (alone ? "folder of the files." : "project's folder."));
        }
        try {
            Path folder = source.location().toRealPath();
            try (GitRepository repository =
                    alone ? null : GitRepository.containing(folder, environment).orElse(null)) {
                if (repository == null) {
                    return loadOutsideRepository(folder, source, policy);
                }
                String revision = source.revision();
                return revision == null
                        ? loadFolder(repository, folder, source, policy)
                        : loadCommit(repository, repository.resolveCommit(revision), source, policy);
            }
        } catch (IOException
                | UncheckedIOException
                | DirectoryIteratorException
                | LargeObjectException
                | IgnoreRules.TooComplexException
                | IllegalArgumentException e) { // The last is JGit's answer to a bad value in git's settings.
            throw LoadRefusals.unreadable(source.location(), e);
        }
    }

    private static Loaded loadCommit(GitRepository repository, ObjectId commit, Source source, RequestPolicy policy)
            throws IOException {
        LoadedFiles blobs = CommitFiles.read(repository, commit, new CallerRules(source.ignored()), policy);
        Tree lineEnds = LineEndCapture.ofCommit(repository, commit, blobs.files());
        LoadedFiles selection = CheckedOutFiles.of(blobs, LineEnds.of(blobs.files(), lineEnds));
        Tree above = RulesAbove.capture(
                Entry.parentOf(repository.prefix()), at -> IgnoreFiles.ofCommit(repository, commit, at));
        return assemble(repository, Optional.of(commit), selection, lineEnds.plus(above), source, policy);
    }

    private Loaded loadFolder(GitRepository repository, Path folder, Source source, RequestPolicy policy)
            throws IOException {
        Optional<GitView> view = GitView.inside(repository, folder);
        if (view.isEmpty()) {
            return loadOutsideRepository(folder, source, policy);
        }
        LoadedFiles onDisk = FolderFiles.read(folder, view.get(), new CallerRules(source.ignored()), policy);
        LoadedFiles selection = new PrivateEdits(repository, policy).removeFrom(onDisk);
        Tree lineEnds = LineEndCapture.ofFolder(repository, selection.files());
        Path top = repository.workTree().orElseThrow();
        Tree above = RulesAbove.capture(
                Entry.parentOf(repository.prefix()), at -> IgnoreFiles.ofFolder(HostPaths.locate(top, at)));
        return assemble(repository, repository.head(), selection, lineEnds.plus(above), source, policy);
    }

    private Loaded loadOutsideRepository(Path folder, Source source, RequestPolicy policy) throws IOException {
        if (source.revision() != null || source.history() > 0 || source.base() != null) {
            throw LoadRefusals.of(quote(folder.toString()) + " is no part of a git repository, so it has no commit,"
                    + " history or base. Give a repository, or load the folder without them.");
        }
        GitView view = GitView.outside(folder, environment);
        LoadedFiles selection = FolderFiles.read(folder, view, new CallerRules(source.ignored()), policy);
        return new Loaded(selection.files(), Tree.EMPTY, selection.warnings());
    }

    /** Adds what travels with the files. The head is the commit that was asked for, or else the one checked out. */
    private static Loaded assemble(
            GitRepository repository,
            Optional<ObjectId> head,
            LoadedFiles selection,
            Tree settings,
            Source source,
            RequestPolicy policy)
            throws IOException {
        Tree files = selection.files();
        Tree origin = OriginCapture.of(
                repository, head, source, files, new LoadExclusions(repository, source, files), policy);
        return new Loaded(files, origin.plus(settings), selection.warnings());
    }
}
