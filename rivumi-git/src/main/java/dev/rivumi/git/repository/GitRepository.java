package dev.rivumi.git.repository;

import static dev.rivumi.core.internal.Texts.quote;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import org.eclipse.jgit.errors.AmbiguousObjectException;
import org.eclipse.jgit.errors.IncorrectObjectTypeException;
import org.eclipse.jgit.errors.MissingObjectException;
import org.eclipse.jgit.errors.RevisionSyntaxException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** The repository that a folder is in. It runs no program, and writes only when told to. Not thread-safe. */
public final class GitRepository implements AutoCloseable {
    private static final int SHA_256_BYTES = 32;

    private final RepositoryPaths layout;
    private final GitEnvironment environment;
    private final Config config;
    private final String prefix;
    private @Nullable Repository jgit;
    private @Nullable GitIndex index;

    private GitRepository(RepositoryPaths layout, Path folder, GitEnvironment environment) throws IOException {
        this.layout = layout;
        this.environment = environment;
        this.config = GitConfiguration.read(environment, layout);
        Path top = isBare() ? null : layout.top();
        this.prefix = top == null || top.equals(folder) ? "" : HostPaths.textOf(top.relativize(folder)) + "/";
    }

    /** Finds the repository of a work tree or any folder in it, of a submodule, or a bare one. */
    public static Optional<GitRepository> containing(Path folder) throws IOException {
        return containing(folder, GitEnvironment.ofProcess());
    }

    public static Optional<GitRepository> containing(Path folder, GitEnvironment environment) throws IOException {
        Path real = folder.toRealPath();
        for (Path at = real; at != null; at = at.getParent()) {
            Optional<RepositoryPaths> layout = RepositoryPaths.ofWorkTree(at);
            layout = layout.isPresent() ? layout : RepositoryPaths.ofGitFolder(at);
            if (layout.isPresent()) {
                SafeDirectoryCheck.requireTrusted(at, real, environment);
                return Optional.of(new GitRepository(layout.get(), real, environment));
            }
        }
        return Optional.empty();
    }

    /** Finds the repository whose work tree starts exactly at a folder, given by its real path. */
    public static Optional<GitRepository> rootedAt(Path folder, GitEnvironment environment) throws IOException {
        Optional<RepositoryPaths> layout = RepositoryPaths.ofWorkTree(folder);
        return layout.isEmpty() ? Optional.empty() : Optional.of(new GitRepository(layout.get(), folder, environment));
    }

    /** Returns the system's and the user's settings, for a folder that is in no repository. */
    public static Config configOutside(GitEnvironment environment) throws IOException {
        return GitConfiguration.read(environment, null);
    }

    /** Returns the settings of every level, with their includes. A getter throws IllegalArgumentException at a bad value. */
    public Config config() {
        return config;
    }

    public GitEnvironment environment() {
        return environment;
    }

    /** Returns the real path of the work tree's root; nothing if it is bare. */
    public Optional<Path> workTree() {
        return isBare() ? Optional.empty() : Optional.ofNullable(layout.top());
    }

    /** Returns the folder of this work tree's own HEAD and index. */
    public Path gitFolder() {
        return layout.gitFolder();
    }

    /** Returns the folder that all its work trees share, which holds {@code objects} and {@code info}. */
    public Path commonFolder() {
        return layout.commonFolder();
    }

    /** Returns the path in the work tree of the folder that was asked for: empty, or ending in {@code /}. */
    public String prefix() {
        return prefix;
    }

    /** Opens a commit's regular file. Where it has none, the stream is empty. */
    public InputStream openCommitted(ObjectId commit, String path) throws IOException {
        try (RevWalk commits = new RevWalk(jgit());
                TreeWalk file = TreeWalk.forPath(commits.getObjectReader(), path, commits.parseTree(commit))) {
            return file == null || (file.getRawMode(0) & FileMode.TYPE_MASK) != FileMode.TYPE_FILE
                    ? InputStream.nullInputStream()
                    : jgit().open(file.getObjectId(0)).openStream();
        }
    }

    public GitIndex index() throws IOException {
        if (index == null) {
            int hashBytes = usesSha256() ? SHA_256_BYTES : Constants.OBJECT_ID_LENGTH;
            index = IndexReader.read(layout.gitFolder().resolve("index"), hashBytes);
        }
        return index;
    }

    /** Returns whether its objects are named by SHA-256. JGit cannot read those, so only the index and settings work. */
    public boolean usesSha256() {
        return "sha256".equalsIgnoreCase(config.getString("extensions", null, "objectFormat"));
    }

    /**
     * Returns its objects, refs and settings, for reading. To write, use {@link #store} and {@link #createBranch}:
     * making any {@code ObjectInserter}, even a {@code Formatter}, makes JGit run git and write to the home folder.
     */
    public Repository jgit() throws IOException {
        if (usesSha256()) {
            throw new IOException("the commits of a SHA-256 repository cannot be read; load its folder instead");
        }
        if (jgit == null) {
            jgit = new StoredRepository(layout, config, hasRefsInTables());
        }
        return jgit;
    }

    /** Returns the commit that is checked out; nothing before the first commit, or under SHA-256. */
    public Optional<ObjectId> head() throws IOException {
        return usesSha256()
                ? Optional.empty()
                : Optional.ofNullable(jgit().exactRef(Constants.HEAD)).map(Ref::getObjectId);
    }

    /** Returns the one commit that a revision names, or throws a {@link RequestRefusedException}. */
    public ObjectId resolveCommit(String revision) throws IOException {
        String problem = "is not in the repository " + quote(layout.gitFolder().toString())
                + ". Fetch it, or check its spelling";
        try (RevWalk walk = new RevWalk(jgit())) {
            ObjectId id = jgit().resolve(revision.replaceFirst("^@(?=$|[~^])", Constants.HEAD));
            if (id != null) {
                return walk.parseCommit(id).copy();
            }
        } catch (AmbiguousObjectException e) {
            problem = "fits more than one object. Give more digits";
        } catch (IncorrectObjectTypeException e) {
            problem = "is not a commit. Give a branch, a tag or a commit's id";
        } catch (RevisionSyntaxException e) {
            problem = "cannot be understood. Give a branch, a tag or a commit's id";
        } catch (MissingObjectException e) {
            problem = "is not in this clone. Fetch it first";
        }
        throw new RequestRefusedException(
                RequestProblem.INVALID_SOURCE_PATH, "The revision " + quote(revision) + " " + problem + ".", "/files");
    }

    /** Adds an object of a type such as {@link Constants#OBJ_BLOB}, whose content is all of the stream. */
    public ObjectId store(int type, long size, InputStream content) throws IOException {
        return LooseObject.write(layout.commonFolder().resolve("objects"), type, size, content);
    }

    /** Returns why a new branch cannot have this short name, worded to follow it in a sentence. */
    public Optional<String> branchProblem(String branch) throws IOException {
        String name = Constants.R_HEADS + branch;
        if (!Repository.isValidRefName(name)
                || branch.startsWith("-")
                || branch.equals(Constants.HEAD)
                || name.contains(".lock/")) {
            return Optional.of("is not a valid name for a branch");
        }
        if (hasRefsInTables()) {
            return Optional.of("cannot be made, because this repository keeps its refs in reftables");
        }
        RefDatabase refs = jgit().getRefDatabase();
        refs.refresh();
        if (refs.exactRef(name) != null) {
            return Optional.of("exists already");
        }
        Ref head = refs.exactRef(Constants.HEAD);
        if (head != null && head.getLeaf().getName().equals(name)) {
            return Optional.of("is checked out");
        }
        return refs.getConflictingNames(name).stream().findFirst().map(other -> "clashes with " + quote(other));
    }

    /** Makes a branch under git's own lock. It never moves one that exists. */
    public void createBranch(String branch, ObjectId commit) throws IOException {
        requireFree(branch);
        Path file = HostPaths.locate(layout.commonFolder(), Constants.R_HEADS + branch);
        Path lock = HostPaths.locate(layout.commonFolder(), Constants.R_HEADS + branch + ".lock");
        Files.createDirectories(file.resolveSibling(""));
        Files.createFile(lock);
        try {
            requireFree(branch);
            Files.write(
                    lock, (commit.name() + "\n").getBytes(US_ASCII), StandardOpenOption.WRITE, StandardOpenOption.SYNC);
            if (Files.isDirectory(file)) {
                Files.delete(file); // Deleted branches can leave an empty folder.
            }
            Files.move(lock, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | RuntimeException e) {
            Files.deleteIfExists(lock);
            throw e;
        }
    }

    @Override
    public void close() {
        if (jgit != null) {
            jgit.close();
            jgit = null;
        }
    }

    private void requireFree(String branch) throws IOException {
        Optional<String> problem = branchProblem(branch);
        if (problem.isPresent()) {
            throw new IOException("The branch " + quote(branch) + " " + problem.get() + ".");
        }
    }

    private boolean isBare() {
        return !layout.isLinkedWorkTree() && config.getBoolean("core", "bare", false);
    }

    private boolean hasRefsInTables() {
        return "reftable".equalsIgnoreCase(config.getString("extensions", null, "refStorage"));
    }
}
