package dev.rivumi.git.commit;

import static dev.rivumi.git.diff.Project.file;
import static dev.rivumi.git.diff.Project.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.diff.Project;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.BranchCommit;
import dev.rivumi.run.Changes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class CommitToTest {
    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void createRepository() throws Exception {
        project = new Project(temp.resolve("project")).init().commit(file("a", "1\n"), file("svc/b", "1\n"));
    }

    @Test
    void itCommitsOnHeadAsTheUserAndTouchesNothingElse() throws Exception {
        Entry program = Entry.file(
                "", true, file("", "#!/bin/sh\ntouch '" + temp + "/ran'\n").content());
        project.git("config", "user.name", "Zo");
        project.git("config", "user.email", "zo@example.com");
        project.git("config", "commit.gpgSign", "true");
        project.git("config", "gpg.program", ".git/hooks/pre-commit");
        project.write(program.at(".git/hooks/pre-commit"), program.at(".git/hooks/reference-transaction"));
        String index = project.read(".git/index");

        BranchCommit commit =
                project.runWriting(file("a", "2\n")).changes().commitTo(project.folder(), "fix/a", "Fix é");

        assertThat(project.git("log", "-1", "--format=%H %P %an %ce %s", "fix/a"))
                .isEqualTo(commit.id() + " " + project.git("rev-parse", "HEAD") + " Zo zo@example.com Fix é");
        assertThat(project.git("show", "fix/a:a")).isEqualTo("2");
        assertThat(commit.warnings()).isEmpty();
        assertThat(project.read("a")).isEqualTo("1\n");
        assertThat(project.read(".git/index")).isEqualTo(index);
        assertThat(project.git("branch", "--show-current")).isEqualTo("main");
        assertThat(temp.resolve("ran")).doesNotExist();
    }

    @Test
    void aSubfoldersChangesLandBelowItEvenAfterTheyWereApplied() throws Exception {
        Project folder =
                project.write(file("a", "dirty, but no part of the run\n")).at("svc");
        Changes changes = folder.runWriting(file("b", "2\n"), file("c", "")).changes();
        changes.applyTo(folder.folder());

        assertThat(changes.commitTo(folder.folder(), "fix", "Fix").warnings()).isEmpty();

        assertThat(project.git("diff", "--name-only", "main", "fix")).isEqualTo("svc/b\nsvc/c");
    }

    @Test
    void itGoesOnTheCommitThatWasRunAlsoInABareRepository() throws Exception {
        String first = project.git("rev-parse", "HEAD");
        project.commit(file("a", "later\n")).git("clone", "-q", "--bare", ".", "../bare.git");
        Project bare = new Project(temp.resolve("bare.git"));
        RunRequest request = Project.request().commit(bare.folder(), "main~1").build();
        Changes changes = Project.run(request, tree(file("a", "2\n"))).changes();

        changes.commitTo(bare.folder(), "fix", "Fix");

        assertThat(changes.baseCommit()).contains(first);
        assertThat(bare.git("rev-parse", "fix^")).isEqualTo(first);
        assertThat(bare.git("diff", "--name-status", "fix^", "fix")).isEqualTo("M\ta\nD\tsvc/b");
        assertThatThrownBy(() -> changes.commitTo(
                        new Project(temp.resolve("other"))
                                .init()
                                .commit(file("x", ""))
                                .folder(),
                        "fix",
                        "Fix"))
                .hasMessageContaining("lacks the commit " + first);
    }

    @Test
    void otherDirtyFilesAreLeftOutAndNamed() throws Exception {
        project.commit(file("gone", "x"), file(".gitignore", "*.log\n"));
        Files.delete(project.write(file("svc/b", "dirty\n"), file("untracked", ""), file("x.log", ""))
                .folder()
                .resolve("gone"));

        BranchCommit commit = project.runWriting(file("a", "2\n")).changes().commitTo(project.folder(), "fix", "Fix");

        assertThat(commit.warnings()).singleElement().asString().endsWith(": 'gone', 'svc/b', 'untracked'.");
        assertThat(project.git("diff", "--name-only", "main", "fix")).isEqualTo("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "untracked"})
    void aPatchedFileWithUncommittedEditsIsRefusedEvenIfTheyAreGoneNow(String path) throws Exception {
        Changes changes = project.write(file(path, "private\n"))
                .runWriting(file(path, "private\n2\n"))
                .changes();
        project.git("stash", "-u");

        assertRefused(changes, "'" + path + "'", "uncommitted");
    }

    @Test
    void aNewFileInPlaceOfOneThatWasDeletedButNotCommittedIsRefused() throws Exception {
        Files.delete(project.folder().resolve("a"));

        assertRefused(project.runWriting(file("a", "new\n")).changes(), "'a'", "uncommitted");
    }

    @ParameterizedTest
    @ValueSource(strings = {".gitattributes", "svc/.gitattributes", ".git/info/attributes"})
    void aFileWithAFilterIsRefused(String attributes) throws Exception {
        project.commit(file(attributes, "*.key filter=git-crypt\n"), file("other", ""));

        assertRefused(project.runWriting(file("svc/new.key", "secret")).changes(), "'svc/new.key'", "filter=git-crypt");
    }

    @Test
    void aFilterThatThePatchItselfAddsCounts() throws Exception {
        assertRefused(
                project.runWriting(file(".gitattributes", "*.png filter=lfs"), file("a.png", "\0"))
                        .changes(),
                "filter=lfs");
    }

    @Test
    void aFileInASubmoduleIsRefused() throws Exception {
        project.at("lib").init().commit(file("c", "1\n"));

        assertRefused(project.commit().runWriting(file("lib/c", "2\n")).changes(), "'lib/c' lies in a submodule");
    }

    @Test
    void noChangesAreRefused() throws Exception {
        assertRefused(Changes.NONE, "changed nothing");
    }

    @ParameterizedTest
    @ValueSource(strings = {"main", "main/below", "", "a b", "../../config", "-x", "HEAD", "x.lock"})
    void aTakenOrInvalidNameIsRefusedBeforeAndAfterARun(String branch) throws Exception {
        Changes changes = project.runWriting(file("a", "2\n")).changes();
        String refs = project.git("for-each-ref");

        assertThatThrownBy(() -> BranchCommit.check(project.folder(), branch))
                .hasMessageContaining("Choose another name");
        assertThatThrownBy(() -> changes.commitTo(project.folder(), branch, "Fix"))
                .hasMessageContaining("Choose another name");
        assertThat(project.git("for-each-ref")).isEqualTo(refs);
    }

    @Test
    void theCheckNeedsARepositoryWithACommit() throws Exception {
        BranchCommit.check(project.folder(), "fix");

        assertThatThrownBy(() -> BranchCommit.check(temp, "fix"))
                .hasMessageContaining("not a folder of a git repository");
        Path empty = new Project(temp.resolve("empty")).init().folder();
        assertThatThrownBy(() -> BranchCommit.check(empty, "fix")).hasMessageContaining("no commit yet");
    }

    private void assertRefused(Changes changes, String... causes) throws Exception {
        assertThatThrownBy(() -> changes.commitTo(project.folder(), "fix", "Fix"))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(causes);
        assertThat(project.git("branch", "--list", "fix")).isEmpty();
    }
}
