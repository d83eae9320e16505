package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunOnRepositoryTest {
    @TempDir
    Path folder;

    private Path project;

    @BeforeEach
    void commitTwice() throws Exception {
        project = Files.createDirectory(folder.resolve("project"));
        git("init", "-qb", "main");
        git("config", "user.name", "t");
        git("config", "user.email", "t@example.com");
        for (String version : List.of("first", "second")) {
            Files.writeString(project.resolve("a.txt"), version + "\n");
            git("add", ".");
            git("commit", "-qm", version);
        }
    }

    @Test
    void commitsOnTopOfTheCommitThatWasRunEvenInABareRepository() throws Exception {
        git("clone", "-q", "--bare", ".", "../bare.git");
        project = folder.resolve("bare.git");

        Cli run = run("echo more >>a.txt", "--commit=main~1", "--branch=fix/a");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(git("show", "fix/a:a.txt")).isEqualTo("first\nmore\n");
        assertThat(git("log", "--format=%s", "fix/a")).isEqualTo("Do it.\nfirst\n");
    }

    @Test
    void aBranchLeavesTheWorkTreeAloneAndWarningsAreShown() throws Exception {
        Files.writeString(project.resolve("id_rsa"), "made-up");
        Files.writeString(project.resolve("notes.txt"), "dirty");
        String status = git("status", "--short", "--branch");

        Cli run = run("echo more >>a.txt", "--branch=fix");

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(run.out()).containsPattern("Warning .*'id_rsa'");
        assertThat(run.err()).contains(git("rev-parse", "fix").strip()).containsPattern("Warning: .*notes.txt");
        assertThat(git("diff", "--name-only", "main", "fix")).isEqualTo("a.txt\n");
        assertThat(git("status", "--short", "--branch")).isEqualTo(status);
    }

    @Test
    void theSandboxGetsTheHistoryAndTheBase() throws Exception {
        Cli run = run("git log --format=%s; git show base:a.txt", "--history=2", "--base=main~1", "--json");

        assertThat(run.json().path("answer").asText()).as(run.toString()).isEqualTo("second\nfirst\nfirst");
    }

    @Test
    void aRunThatFailsOrChangesNothingMakesNoBranch() throws Exception {
        assertThat(run("echo more >>a.txt; exit 1", "--branch=fix").status()).isOne();
        assertThat(run("true", "--branch=fix").err()).contains("no branch was made");
        assertThat(git("branch", "--list", "fix")).isEmpty();
    }

    @Test
    void thePatchSurvivesIfCommittingFails() throws Exception {
        Files.writeString(project.resolve("a.txt"), "uncommitted\n");

        Cli run = run("echo more >>a.txt", "--branch=fix");

        assertThat(run.status()).as(run.toString()).isOne();
        assertThat(run.err()).containsPattern("not committed: .*a.txt");
        Path patch = Path.of(
                run.err().replaceFirst("(?s).*The patch is kept in ", "").strip());
        git("apply", patch.toString());
        Files.delete(patch);
        assertThat(project.resolve("a.txt")).hasContent("uncommitted\nmore\n");
    }

    @Test
    void whatIsBoundToFailIsRefusedBeforeTheRun() throws Exception {
        assertRefusedEarly("'main'", "--branch=main");
        assertRefusedEarly("'a b'", "--branch=a b");
        assertRefusedEarly("--read-only", "--branch=fix", "--read-only");
        assertRefusedEarly("'nonsense'", "--commit=nonsense");
        assertRefusedEarly("'nonsense'", "--base=nonsense");
        assertRefusedEarly("-1", "--history=-1");
        project = project.resolve(".git");
        assertRefusedEarly("--commit");
        assertRefusedEarly("--branch", "--commit=main", "--apply");
        project = Files.createDirectory(folder.resolve("plain"));
        assertRefusedEarly("repository", "--branch=fix");
    }

    @Test
    void keptFilesAreSavedButNeverAmongTheUsersOwn() {
        assertRefusedEarly("not empty", "--check=true", "--keep=*", "--keep-in=" + project);

        Cli run = run(
                "echo more >>a.txt", "--check=cp a.txt b.log", "--keep=*.log", "--keep-in=" + folder.resolve("kept"));

        assertThat(run.status()).as(run.toString()).isZero();
        assertThat(folder.resolve("kept/b.log")).hasContent("second\nmore");
    }

    @Test
    void aHiddenFolderThatGitTracksReachesOnlyTheChecks() throws Exception {
        Path hidden = Files.createDirectory(project.resolve("qa"));
        Files.writeString(hidden.resolve("expected.txt"), "secret\n");
        git("add", ".");
        git("commit", "-qm", "third");
        Files.writeString(project.resolve(".git/info/exclude"), "expected.txt\n");
        assertRefusedEarly("would reveal", "--hidden=" + hidden, "--check=true", "--history=1");

        for (String source : List.of("--commit=main", "--history=0")) {
            Cli run = run(
                    "ls -R; git log -p --all; git cat-file --batch-all-objects --batch | tr -cd a-z; echo >>a.txt",
                    source,
                    "--hidden=" + hidden,
                    "--check=grep -q secret expected.txt",
                    "--json");

            assertThat(run.status()).as(run.toString()).isZero();
            assertThat(run.json().path("answer").asText()).contains("a.txt").doesNotContain("secret", "expected");
        }
    }

    @Test
    void aHistoryThatWouldRevealAFileBlamesIgnoreOnlyIfThatLeftItOut() throws Exception {
        Path config = Files.writeString(project.resolve("rivumi.yaml"), "limits: {max-running: 1}\n");
        git("add", ".");
        git("commit", "-qm", "third");

        assertThat(run("true", "--config=" + config, "--history=1").err())
                .contains("'rivumi.yaml'", "this host's configuration", "give neither --history nor --base")
                .doesNotContain("ignor");
        assertRefusedEarly("which --ignore leaves out", "--ignore=a.txt", "--history=1");
    }

    @Test
    void aDroppedFileIsShownUnlessItIsJunk() {
        Cli run = run("mkdir .pytest_cache; echo x | tee -a .pytest_cache/v notes.txt >>a.txt", "--allow=a.txt");

        assertThat(run.out()).contains("notes.txt").doesNotContain(".pytest_cache");
    }

    private void assertRefusedEarly(String cause, String... options) {
        Cli run = run("true", options);

        assertThat(run.status()).as(run.toString()).isEqualTo(2);
        assertThat(run.err()).startsWith("refused").contains(cause);
        assertThat(folder.resolve("state")).doesNotExist();
    }

    private Cli run(String script, String... options) {
        List<String> arguments = new ArrayList<>(
                List.of("run", "--dir=" + project, "--task=Do it.", "--state=" + folder.resolve("state")));
        arguments.addAll(List.of(options));
        arguments.addAll(List.of("--", "sh", "-c", script));
        return Cli.run(arguments.toArray(String[]::new));
    }

    private String git(String... arguments) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder("git").directory(project.toFile()).redirectErrorStream(true);
        builder.command().addAll(List.of(arguments));
        builder.environment().keySet().retainAll(List.of("PATH"));
        Process git = builder.start();
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).as(output).isZero();
        return output;
    }
}
