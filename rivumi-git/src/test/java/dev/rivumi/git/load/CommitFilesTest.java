package dev.rivumi.git.load;

import static dev.rivumi.git.load.Loads.pathsOf;
import static dev.rivumi.git.load.RealGit.git;
import static dev.rivumi.git.load.RealGit.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.SourceFile;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class CommitFilesTest {
    @TempDir
    Path home;

    private Path project;
    private Loads loads;

    @BeforeEach
    void commitTwice() throws Exception {
        project = home.resolve("project");
        loads = Loads.withHome(home);
        write(project, "svc/a.txt", "line\n".repeat(500) + "first\n");
        write(project, List.of(SourceFile.binary("é.bin", new byte[] {0, -1}).withExecutable(true)));
        Files.createSymbolicLink(project.resolve("link"), Path.of("/no/such/file"));
        git(project, "init", "-qb", "main");
        git(project, "add", ".");
        git(project, "commit", "-qm", "first");
        git(project, "tag", "-am", "tag", "v1");
        write(project, "svc/a.txt", "line\n".repeat(500) + "second\n");
        git(project, "commit", "-qam", "second");
    }

    @ParameterizedTest
    @ValueSource(strings = {"--local", "--no-local", "--shared", "--bare"})
    void aCommitGivesWhatItsCheckoutHolds(String kindOfClone) throws Exception {
        git(home, "clone", "-q", kindOfClone, "project", "clone");
        git(project, "checkout", "-q", "v1");
        String id = git(project, "rev-parse", "HEAD").strip();

        for (String revision : List.of("v1", "@~", "HEAD~1", "main^", id, id.substring(0, 7))) {
            assertThat(loads.commit(home.resolve("clone"), revision).files())
                    .isEqualTo(loads.folder(project).files());
        }
        assertThat(loads.commit(home.resolve("clone"), "main").files())
                .isNotEqualTo(loads.folder(project).files());
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "true", "input"})
    void lineEndsAreThoseOfACheckout(String autocrlf) throws Exception {
        write(project, ".gitattributes", "*.bat text eol=crlf\n*.sh text eol=lf\n*.psd filter=lfs -text\n");
        for (String path : List.of("svc/run.bat", "svc/run.sh", "svc/logo.psd")) {
            write(project, path, "one\ntwo\n");
        }
        write(project, "svc/mixed.txt", "one\r\ntwo\n");
        git(project, "add", ".");
        git(project, "commit", "-qm", "line ends");
        git(home, "clone", "-qc", "core.autocrlf=" + autocrlf, "project", "clone");
        Path svc = home.resolve("clone/svc");

        Loaded loaded = loads.commit(svc, "HEAD");

        assertThat(svc.resolve("run.bat")).content().isEqualTo("one\r\ntwo\r\n");
        assertThat(loaded.files()).isEqualTo(loads.folder(svc).files());
        assertThat(loaded.warnings()).singleElement().asString().contains("'logo.psd'", "LFS");
    }

    @Test
    void aSubfolderGivesItsPartWhateverTheWorkTreeHolds() throws Exception {
        write(project, "svc/a.txt", "dirty");
        write(project, "svc/untracked", "");
        write(project, "new/untracked", "");

        Loaded loaded = loads.commit(project.resolve("svc"), "HEAD");

        assertThat(pathsOf(loaded)).containsExactly("a.txt");
        assertThat(loaded.files().entries().get(0).content().toBytes())
                .asString()
                .endsWith("second\n");
        assertThatThrownBy(() -> loads.commit(project.resolve("new"), "HEAD")).hasMessageContaining("no folder 'new/'");
    }

    @Test
    void rulesAndLimitsApplyAndSubmodulesAreNamed() throws Exception {
        git(project, "update-index", "--add", "--cacheinfo", "160000," + "1".repeat(40) + ",vendor/lib");
        git(project, "commit", "-qm", "submodule");
        Loads small = loads.under(RequestPolicy.builder().maxTotalBytes(100));

        assertThatThrownBy(() -> small.commit(project, "HEAD"))
                .hasMessageContainingAll("source_tree_too_large", "'svc'");
        assertThat(pathsOf(small.commit(project, "HEAD", "svc/"))).containsExactly("link", "é.bin");
        assertThat(loads.commit(project, "HEAD").warnings())
                .singleElement()
                .asString()
                .contains("'vendor/lib'");
        assertThat(loads.commit(project, "HEAD", "lib/").warnings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "nonsense",
                "",
                "HEAD~9",
                "HEAD^{tree}",
                "HEAD:link",
                "../config",
                "a..b",
                "HEAD@{1}",
                "HEAD@{",
                "HEAD~99999999999",
                "@{u}",
                "^",
                "0123456789012345678901234567890123456789"
            })
    void whatIsNoCommitIsRefused(String revision) {
        assertThatThrownBy(() -> loads.commit(project, revision))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContaining("The revision '" + revision + "'");
    }

    @Test
    void aPlainFolderAndAPartialCloneAreRefusedWithTheCause() throws Exception {
        git(project, "config", "uploadpack.allowFilter", "true");
        git(home, "clone", "-q", "--bare", "--filter=blob:none", project.toUri().toString(), "partial");

        assertThatThrownBy(() -> loads.commit(home, "HEAD")).hasMessageContaining("no part of a git repository");
        assertThatThrownBy(() -> loads.commit(home.resolve("partial"), "HEAD")).hasMessageContaining("partial clone");
    }

    @Test
    void aFileLargerThanTheHeapLoadsFromAFolderALooseObjectAndAPack() throws Exception {
        try (RandomAccessFile large =
                new RandomAccessFile(project.resolve("large").toFile(), "rw")) {
            large.setLength(70 << 20);
        }
        git(project, "-c", "core.compression=1", "add", "large");
        git(project, "commit", "-qm", "large");
        git(home, "-c", "core.compression=1", "clone", "-q", "--bare", "--no-local", "project", "packed");

        assertThat(RealGit.java(home, "48m", CommitFilesTest.class)).isEqualTo("1 73402829");
    }

    public static void main(String[] arguments) {
        Loads loads = Loads.withHome(Path.of("."));
        Path project = Path.of("project");
        List<Loaded> all =
                List.of(loads.folder(project), loads.commit(project, "HEAD"), loads.commit(Path.of("packed"), "HEAD"));
        System.out.print(all.stream().map(Loaded::files).distinct().count() + " "
                + all.get(0).files().totalBytes());
    }
}
