package dev.rivumi.git.inside;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.internal.RepositoryLoader.Source;
import dev.rivumi.git.load.GitAwareLoader;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HistoryRefusalsTest {
    @TempDir
    Path temp;

    private Project project;

    @BeforeEach
    void init() throws Exception {
        project = new Project(temp);
        project.commit("src/a", "first\n");
    }

    @Test
    void aFileThatTheCallerIgnoresEvenIfAnotherHasItsContent() throws Exception {
        project.commit("z/private/copy", "first\n");

        assertRefused(project.folder(1, null, "private/"), "'z/private/copy'", "ignore(...)");
        assertRefused(project.folder(0, "HEAD~1", "copy"), "'z/private/copy'");
        assertThat(project.inside(project.folder(0, null, "private/")).git("ls-files"))
                .isEqualTo("src/a");
    }

    @Test
    void aSecretThatWasCommittedOnceAndIsNowIgnored() throws Exception {
        project.commit("conf/.env", "KEY=1\n");
        project.git("rm", "-q", "conf/.env");
        project.commit("src/a", "second\n");
        project.commit(".gitignore", ".env\n");

        assertRefused(project.folder(3, null), "'conf/.env'", "now ignores");
        assertRefused(project.folder(0, "HEAD~2"), "'conf/.env'");
        assertRefused(project.at("HEAD~1", 2, null), "'conf/.env'");
        assertThat(project.inside(project.folder(2, null)).git("rev-list", "--count", "HEAD"))
                .isEqualTo("2");
        Path bare = temp.resolve("bare");
        project.git("clone", "-q", "--bare", ".", bare.toString());
        assertRefused(new Source(bare, "HEAD", List.of(), 3, null), "'conf/.env'");
    }

    @Test
    void aSecretUnderAnEarlierName() throws Exception {
        project.commit("settings.txt", "KEY=1\n");
        Files.move(project.root().resolve("settings.txt"), project.root().resolve("local.txt"));
        project.commit(".gitignore", "local.txt\n");

        assertRefused(project.folder(2, null), "'settings.txt'", "earlier name of 'local.txt'");
        assertRefused(project.at("HEAD", 2, null), "'settings.txt'");
    }

    @Test
    void aCredentialThatIsNoLongerTracked() throws Exception {
        project.commit("id_rsa", "old key\n");
        project.git("rm", "-q", "--cached", "id_rsa");
        project.write("id_rsa", "another key\n");

        assertRefused(project.folder(1, null), "'id_rsa'", "was left out");
    }

    @Test
    void aDeletedFileIsOrdinaryHistoryThoughABuildKeptACopy() throws Exception {
        project.write(".gitignore", "target/\n");
        project.commit("src/old.txt", "resource\n");
        project.write("target/classes/old.txt", "resource\n");
        project.git("rm", "-q", "src/old.txt");
        project.commit("src/a", "second\n");

        assertThat(project.inside(project.folder(2, null)).git("show", "HEAD~1:src/old.txt"))
                .isEqualTo("resource");
    }

    @Test
    void aFileOutsideTheSubfolderOrTheSparseCheckout() throws Exception {
        project.commit("other/b", "b\n");
        assertRefused(new Source(project.root().resolve("src"), null, List.of(), 1, null), "'other/b'", "root folder");

        project.git("sparse-checkout", "set", "--sparse-index", "src");
        assertRefused(project.folder(1, null), "'other/b'", "sparse checkout");
        assertThat(project.inside(project.at("HEAD", 1, null)).git("ls-files")).isEqualTo("other/b\nsrc/a");
    }

    @Test
    void aBaseThatComesLater() throws Exception {
        project.commit("src/a", "the fix\n");

        assertRefused(project.at("HEAD~1", 0, "trunk"), "later commit");
        assertRefused(project.folder(0, "nowhere"), "'nowhere'");
    }

    @Test
    void aRepositoryThatCannotGiveItsCommits() throws Exception {
        assertRefused(new Project(temp).folder(1, null), "no commit yet");

        Project sha256 = new Project(temp, "--object-format=sha256");
        sha256.commit("a", "1\n");
        assertRefused(sha256.folder(1, null), "SHA-256");

        project.commit("src/a", "second\n");
        project.git("config", "uploadpack.allowFilter", "true");
        Path partial = temp.resolve("partial");
        project.git("clone", "-q", "--filter=blob:none", "file://" + project.root(), partial.toString());
        assertRefused(new Source(partial, null, List.of(), 2, null), "partial clone");
        project.inside(new Source(partial, null, List.of(), 1, null));
    }

    @Test
    void aHistoryPastTheCapOnBytes() throws Exception {
        byte[] noise = new byte[20_000];
        new Random(1).nextBytes(noise);
        project.commit("large", HexFormat.of().formatHex(noise));
        RequestPolicy policy = RequestPolicy.builder().maxTotalBytes(50_000).build();
        assertTooLarge(project.folder(1, null), policy);

        project.commit("large", "x".repeat(20_000));
        new GitAwareLoader().load(project.folder(1, null), policy);
        assertTooLarge(project.folder(2, null), policy);
    }

    private static void assertTooLarge(Source source, RequestPolicy policy) {
        assertThatThrownBy(() -> new GitAwareLoader().load(source, policy))
                .hasMessageContainingAll("source_tree_too_large", "their history", "maxTotalBytes");
    }

    private static void assertRefused(Source source, String... words) {
        assertThatThrownBy(() -> Project.load(source))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageContainingAll(words);
    }
}
