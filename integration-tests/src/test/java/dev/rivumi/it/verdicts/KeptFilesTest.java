package dev.rivumi.it.verdicts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Path;
import java.util.List;
import java.util.NoSuchElementException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files that are brought back from the check sandbox, on the real local backend. */
class KeptFilesTest {
    private static final String ALICE = "a-made-up-key-that-is-long-enough-for-alice";
    private static final String BOB = "a-made-up-key-that-is-long-enough-for-bob";
    private static final ScriptedHost HOST = new ScriptedHost(
            Environment.builder().allowCheck("sh", "second.sh").testReports("out/*.xml"), List.of(checkedBy("")));

    @AfterAll
    static void close() {
        HOST.close();
    }

    private static Scenario checkedBy(String script) {
        return new Scenario("keep")
                .file("a.txt", "old\n")
                .file("first.sh", "mkdir out; " + script)
                .agentReplaces("a.txt", "old", "new")
                .check("sh", "first.sh");
    }

    private static RunRequest.Builder request(String check) {
        return HOST.request(checkedBy(check)).keep("out/**");
    }

    private static String text(RunHandle run, String path) throws IOException {
        try (InputStream in = run.openKeptFile(path)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    @Test
    void theyComeFromThePatchedTreeAlsoWhenACheckFails(@TempDir Path folder) throws IOException {
        RunResult result = HOST.rivumi.run(request("cp a.txt out/a; : >out/empty; : >out/raw; exit 1")
                .keep("!out/raw")
                .build());
        RunHandle run = HOST.rivumi.find(result.runId()).orElseThrow();
        run.saveKeptFiles(folder);

        assertThat(result.reason()).contains(RunReason.CHECKS_FAILED);
        assertThat(result.keptFiles()).map(KeptFile::path).containsExactly("out/a", "out/empty");
        assertThat(folder.resolve("out/a")).hasContent("new");
        assertThatThrownBy(() -> run.saveKeptFiles(folder)).isInstanceOf(FileAlreadyExistsException.class);
        assertThatThrownBy(() -> run.openKeptFile("a.txt")).isInstanceOf(NoSuchElementException.class);
    }

    @Test
    void aReportOutlastsItsDeletionBeforeTheNextCheck() throws IOException {
        RunHandle run = HOST.rivumi.submit(request("echo '<testsuite/>' >out/r.xml; echo 1 >out/log")
                .file("second.sh", "echo 2 >>out/log")
                .check("sh", "second.sh")
                .build());

        assertThat(run.await().keptFiles()).map(KeptFile::path).containsExactly("out/log", "out/r.xml");
        assertThat(text(run, "out/log")).isEqualTo("1\n2\n");
    }

    @Test
    void linksSpecialFilesAndWhatPassesTheCapAreNamedAndLeft() {
        RunResult result = HOST.rivumi.run(request("ln -s ../a.txt out/link; ln -s .. out/up; mkfifo out/fifo;"
                        + " truncate -s 257M out/huge; echo >out/small")
                .build());

        assertThat(result.reason()).contains(RunReason.VERIFIED);
        assertThat(result.keptFiles()).map(KeptFile::path).containsExactly("out/small");
        assertThat(String.join(" ", result.warnings()))
                .contains("'out/huge', because a run keeps at most", "'out/fifo', 'out/link', 'out/up', because");
    }

    @Test
    void theirNumberIsCapped() {
        RunResult result =
                HOST.rivumi.run(request("cd out; seq 10000 20000 | xargs touch").build());

        assertThat(result.keptFiles()).hasSize(10_000);
        assertThat(result.warnings()).singleElement().asString().contains("'out/20000'");
    }

    @Test
    void aFileWithTheTokenIsLeft() {
        Scenario scenario = checkedBy("rev hint >out/token; echo >out/fine");
        scenario.edits.add("rev \"$RIVUMI_TOKEN_FILE\" >hint");

        RunResult result = HOST.rivumi.run(HOST.request(scenario).keep("out/").build());

        assertThat(result.keptFiles()).map(KeptFile::path).containsExactly("out/fine");
        assertThat(result.warnings()).singleElement().asString().contains("'out/token'", "run's token");
    }

    @Test
    void patternsThatMatchNothingOrAreMalformedAreReported() {
        assertThat(HOST.rivumi.run(request(":").build()).warnings())
                .singleElement()
                .asString()
                .contains("matches keep");
        assertThatThrownBy(request(":").keep("../x")::build).hasMessageContaining("files to keep '../x'");
        assertThatThrownBy(HOST.rivumi.request("Fix.").keep("x")::build).hasMessageContaining("needs a check");
    }

    @Test
    void onlyTheOwnerGetsThemOverHttp() throws Exception {
        try (RivumiServer server = RivumiServer.builder(HOST.rivumi)
                        .key("alice", ALICE)
                        .key("bob", BOB)
                        .port(0)
                        .start();
                RivumiClient client = RivumiClient.builder(server.url(), ALICE).build()) {
            RunHandle run = client.submit(request("seq 200000 >'out/a+b; 100%.html'; echo hi >out/x.html")
                    .build());
            run.await();
            String url = server.url() + "/v1/runs/" + run.id() + "/kept";
            HttpResponse<String> answer = get(url + "?path=out/x.html", ALICE);

            assertThat(text(run, "out/a+b; 100%.html").lines()).hasSize(200_000);
            assertThat(answer.body()).isEqualTo("hi\n");
            assertThat(answer.headers().allValues("Content-Type")).containsExactly("application/octet-stream");
            assertThat(answer.headers().allValues("Content-Disposition")).containsExactly("attachment");
            assertThat(get(url + "?path=out/x.html", BOB).statusCode()).isEqualTo(404);
            assertThat(get(url + "?path=../a.txt", ALICE).statusCode()).isEqualTo(404);
            assertThat(get(url, ALICE).statusCode()).isEqualTo(400);
        }
    }

    private static HttpResponse<String> get(String url, String key) throws Exception {
        HttpRequest get = HttpRequest.newBuilder(URI.create(url))
                .header("Authorization", "Bearer " + key)
                .build();
        return HttpClient.newHttpClient().send(get, HttpResponse.BodyHandlers.ofString());
    }
}
