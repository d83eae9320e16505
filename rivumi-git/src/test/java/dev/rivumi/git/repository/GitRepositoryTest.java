package dev.rivumi.git.repository;

import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.git.load.RealGit;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.SourceFile;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.eclipse.jgit.internal.storage.reftable.ReftableConfig;
import org.eclipse.jgit.internal.storage.reftable.ReftableWriter;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectIdRef;
import org.eclipse.jgit.lib.Ref;
import org.eclipse.jgit.lib.RefDatabase;
import org.eclipse.jgit.lib.SymbolicRef;
import org.eclipse.jgit.util.SystemReader;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@EnabledOnOs(OS.LINUX)
class GitRepositoryTest {
    @TempDir
    Path home;

    private Path project;
    private ObjectId commit;

    @BeforeEach
    void commitOnce() throws Exception {
        project = home.resolve("project");
        write(project, "svc/a", "a\n");
        write(project, ".gitattributes", "* filter=spy\n");
        git(project, "init", "-qb", "main");
        git(project, "add", ".");
        git(project, "commit", "-qm", "m");
        git(project, "tag", "-am", "m", "v1");
        commit = ObjectId.fromString(git(project, "rev-parse", "HEAD").strip());
    }

    @Test
    void loadingRunsNoProgramAndWritesNothing() throws Exception {
        git(project, "gc", "-q");
        git(project, "commit", "-qm", "loose", "--allow-empty");
        String spy = "#!/bin/sh\n: >" + home.resolve("ran") + "\n";
        for (String program : List.of("bin/git", "bin/sh", "bin/bash", "project/.git/hooks/post-index-change")) {
            write(home, List.of(SourceFile.text(program, spy).withExecutable(true)));
        }
        for (String setting : List.of("core.fsmonitor", "filter.spy.clean", "filter.spy.smudge")) {
            git(project, "config", setting, home.resolve("bin/git").toString());
        }
        List<String> everything = List.of("find", ".", "-printf", "%p %C@\\n");
        String before = RealGit.run(home, everything);

        RealGit.run(
                home,
                List.of(
                        "env",
                        "PATH=" + home.resolve("bin"),
                        "HOME=" + home,
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Duser.home=" + home,
                        "-cp",
                        System.getProperty("java.class.path"),
                        getClass().getName()));

        assertThat(RealGit.run(home, everything)).isEqualTo(before);
    }

    public static void main(String[] arguments) {
        SystemReader ofTheApplication = SystemReader.getInstance();
        RequestValidator validator = RequestValidator.of(RequestPolicy.defaults());
        validator.request("x").directory(Path.of("project")).history(2).build();
        validator.request("x").commit(Path.of("project"), "HEAD").base("v1").build();
        assertThat(SystemReader.getInstance()).isSameAs(ofTheApplication);
    }

    @Test
    void aLinkedWorkTreeHasItsOwnHeadAndSharesTheRest() throws Exception {
        git(project, "worktree", "add", "-q", "../linked");
        git(project, "commit", "-qm", "later", "--allow-empty");
        git(project, "pack-refs", "--all");
        git(project, "tag", "loose/v2");

        try (GitRepository linked = open(home.resolve("linked/svc"))) {
            RefDatabase refs = linked.jgit().getRefDatabase();
            assertThat(linked.prefix()).isEqualTo("svc/");
            assertThat(linked.workTree()).contains(home.resolve("linked").toRealPath());
            assertThat(linked.head()).contains(commit);
            assertThat(linked.resolveCommit("main~")).isEqualTo(commit);
            assertThat(refs.getRefsByPrefix(Constants.R_TAGS))
                    .extracting(Ref::getName)
                    .containsExactly("refs/tags/loose/v2", "refs/tags/v1");
            assertThat(refs.peel(refs.exactRef("refs/tags/v1")).getPeeledObjectId())
                    .isEqualTo(commit);
            assertThat(linked.index().find("svc/a").orElseThrow().id().name())
                    .isEqualTo(git(project, "rev-parse", ":svc/a").strip());
        }
    }

    @Test
    void refsInTablesAreRead() throws Exception {
        Ref main = new ObjectIdRef.PeeledNonTag(Ref.Storage.PACKED, "refs/heads/tabled", commit);
        write(project, ".git/reftable/tables.list", "1.ref\n");
        write(project, ".git/config", "[extensions]\nrefStorage = reftable\n");
        try (OutputStream out = Files.newOutputStream(project.resolve(".git/reftable/1.ref"))) {
            new ReftableWriter(new ReftableConfig(), out)
                    .begin()
                    .sortAndWriteRefs(List.of(new SymbolicRef("HEAD", main), main))
                    .finish();
        }

        try (GitRepository repository = open(project)) {
            assertThat(repository.head()).contains(commit);
            assertThat(repository.resolveCommit("tabled")).isEqualTo(commit);
            assertThat(repository.branchProblem("new").orElseThrow()).contains("reftables");
        }
    }

    @Test
    void gitReadsWhatIsStoredAndNoBranchIsEverMoved() throws Exception {
        try (GitRepository repository = open(project)) {
            ObjectId blob = repository.store(Constants.OBJ_BLOB, 2, new ByteArrayInputStream("hi".getBytes(UTF_8)));
            repository.createBranch("fix/one", commit);

            assertThat(git(project, "cat-file", "blob", blob.name())).isEqualTo("hi");
            assertThat(git(project, "rev-parse", "fix/one")).startsWith(commit.name());
            git(project, "fsck", "--strict");
            git(project, "pack-refs", "--all");
            for (String name : List.of("main", "fix", "fix/one", "fix/one/two", "../x", "a b", "-x", "HEAD", "")) {
                assertThatThrownBy(() -> repository.createBranch(name, blob))
                        .hasMessageContaining("The branch '" + name + "'");
            }
        }
    }

    private static GitRepository open(Path folder) throws Exception {
        return GitRepository.containing(folder).orElseThrow();
    }
}
