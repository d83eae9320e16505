package dev.rivumi.git.inside;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.git.load.GitAwareLoader;
import dev.rivumi.git.load.RealGit;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A caller's repository, whose commits are a minute apart. */
final class Project {
    private final Path temp;
    private final Path root;
    private long seconds = 1_700_000_000;

    Project(Path temp, String... initOptions) throws Exception {
        this.temp = temp;
        this.root = Files.createTempDirectory(temp, "project");
        List<String> init = new ArrayList<>(List.of("init", "-q", "-b", "trunk"));
        init.addAll(List.of(initOptions));
        git(init.toArray(String[]::new));
    }

    Path root() {
        return root;
    }

    String git(String... arguments) throws Exception {
        String date = (seconds += 60) + " +0000";
        List<String> command = new ArrayList<>(List.of("env", "GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date));
        command.addAll(List.of("git", "-c", "user.name=t", "-c", "user.email=t@example.com"));
        command.addAll(List.of(arguments));
        return RealGit.run(root, command).stripTrailing();
    }

    void write(String path, String text) throws IOException {
        new Workspace(root).write(path, text);
    }

    /** Writes a file, and commits everything. */
    void commit(String path, String text) throws Exception {
        write(path, text);
        git("add", "--all");
        git("commit", "-qm", "Write " + path);
    }

    Source folder(int history, @Nullable String base, String... ignored) {
        return new Source(root, null, List.of(ignored), history, base);
    }

    Source at(String revision, int history, @Nullable String base) {
        return new Source(root, revision, List.of(), history, base);
    }

    static Loaded load(Source source) {
        return new GitAwareLoader().load(source, RequestPolicy.defaults());
    }

    /** Lays out what a sandbox would get, and asserts that git finds it sound and clean. */
    Workspace inside(Source source) throws Exception {
        Loaded loaded = load(source);
        return Workspace.layOut(
                        temp,
                        loaded.files()
                                .plus(new GitFolders().of("owner", loaded.files(), loaded.repository(), List.of())))
                .assertSoundAndClean();
    }
}
