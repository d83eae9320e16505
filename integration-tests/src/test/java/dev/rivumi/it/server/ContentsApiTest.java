package dev.rivumi.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.client.RivumiClient;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A request in parts: ask what is missing, upload that, and submit digests. */
class ContentsApiTest extends ApiFixture {
    private static final String BYTES = "Content-Type: application/octet-stream";

    private final MemoryUploads uploads = new MemoryUploads();

    @BeforeEach
    void serveUploads() throws IOException {
        restart(uploads.behind(runs), builder -> builder);
    }

    @Test
    void uploadedContentIsNamedByTheDigestThatTheServerComputed() throws IOException {
        assertThat(missing(ALICE, "one", "two\n", "")).containsExactly(sha256("one"), sha256("two\n"));
        assertThat(upload("3\none0\n4\ntwo\n", ALICE).status()).isEqualTo(204);

        assertThat(missing(ALICE, "one", "two\n", "three")).containsExactly(sha256("three"));
        assertThat(submit("", naming("two\n", 4), ALICE).status()).isEqualTo(202);
        assertThat(submit("", naming("", 0), ALICE).status()).isEqualTo(202);
        assertThat(runs.submitted().get(0).request().files()).containsExactly(SourceFile.text("a", "two\n"));
        assertThat(submit("", naming("one", 2), ALICE).refusal()).isEqualTo("400 invalid_file_content");
    }

    @Test
    void anOwnerLearnsNothingOfAnothersContent() throws IOException {
        HttpReply before = submit("", naming("one", 7), BOB);
        upload("3\none", ALICE);

        assertThat(missing(BOB, "one")).containsExactly(sha256("one"));
        assertThat(submit("", naming("one", 3), BOB).refusal()).isEqualTo("409 content_missing");
        assertThat(submit("", naming("one", 7), BOB).body()).isEqualTo(before.body());
        assertThat(upload("3\none", "X-None: 1").refusal()).isEqualTo("401 unauthorized");
        assertThat(ask("{\"sha256\": []}", "X-None: 1").refusal()).isEqualTo("401 unauthorized");
    }

    @ParameterizedTest
    @ValueSource(strings = {"one", "3\non", "3\none\n", "3\none4", "-1\n", "3\r\none", "99999999999999999999\n"})
    void aBadlyFramedUploadKeepsNothing(String body) throws IOException {
        assertThat(upload(body, ALICE).refusal()).isEqualTo("400 invalid_file_content");
        assertThat(uploads.batches).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "{}", "{\"sha256\": [1]}", "{\"sha256\": [\"abc\"]}", "{\"sha256\": \"a\"}"})
    void aMalformedQuestionIsRefused(String body) throws IOException {
        assertThat(ask(body, ALICE).refusal()).isEqualTo("400 invalid_json");
    }

    @Test
    void everyCapHolds() throws IOException {
        restart(
                uploads.behind(runs.policy(RequestPolicy.narrow())),
                builder -> builder.idleTimeout(Duration.ofSeconds(1)));
        String large = "x".repeat(64_001);
        upload(large.length() + "\n" + large + "1\n\0", ALICE);

        assertThat(submit("", naming(large, large.length()), ALICE).refusal()).isEqualTo("413 source_file_too_large");
        assertThat(submit("", naming(large, 1), ALICE).refusal()).isEqualTo("400 invalid_file_content");
        assertThat(submit("", naming("\0", 1), ALICE).body()).contains("admits no binary files");
        assertThat(upload("2000000\n", ALICE).refusal()).isEqualTo("413 source_tree_too_large");
        assertThat(upload("0\n".repeat(10_001), ALICE).refusal()).isEqualTo("413 request_too_large");
        assertThat(ask(" ".repeat(2 << 20), ALICE).refusal()).isEqualTo("413 request_too_large");
        assertThat(call("POST", "/v1/contents", "1\na", ALICE, JSON).status()).isEqualTo(415);
        assertThat(raw("POST", "/v1/contents", ALICE, BYTES, CHUNKED)
                        .sendChunk("9\na")
                        .answer()
                        .refusal())
                .isEqualTo("408 request_timeout");
    }

    @Test
    void theClientSendsManyFilesInFewCallsAndThenOnlyWhatChanged() {
        Runs client = client();
        RunRequest.Builder request = client.request("Work.")
                .files(IntStream.range(0, 12_000)
                        .mapToObj(i -> SourceFile.text("f" + i, "text " + i / 2))
                        .toList());

        client.submit(request.build());
        assertThat(uploads.batches).containsExactly(5_000, 1_000);
        assertThat(uploads.lookups).hasValue(5);

        client.submit(request.file("new", "text").build());
        assertThat(uploads.batches).containsExactly(5_000, 1_000, 1);
        assertThat(runs.submitted().get(1).request().tree())
                .isEqualTo(request.build().tree());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void allOfARequestArrivesWhetherOrNotTheServerKeepsContent(boolean keepsContent) throws IOException {
        restart(keepsContent ? uploads.behind(runs) : runs, builder -> builder);
        Runs client = client();
        Tree repository = Tree.of(List.of(Entry.file("pack", false, Content.of(new byte[] {0, 1}))));
        RunRequest request = client.request("Work.")
                .loaded(new Loaded(Tree.EMPTY, repository, List.of("Left out 'id_rsa'.")))
                .file(SourceFile.binary("run", new byte[] {-1}).withExecutable(true))
                .file(SourceFile.link("link", "/outside"))
                .file("empty", "")
                .build();

        client.submit(request);

        RunRequest arrived = runs.submitted().get(0).request();
        assertThat(arrived.tree()).isEqualTo(request.tree());
        assertThat(arrived.repository()).isEqualTo(repository);
        assertThat(arrived.warnings()).containsExactly("Left out 'id_rsa'.");
        assertThat(uploads.batches).isEqualTo(keepsContent ? List.of(2) : List.of());
    }

    @Test
    void contentThatIsCollectedMeanwhileIsUploadedAgainButNotForEver() {
        Runs client = client();
        uploads.afterAdding = () -> {
            if (uploads.batches.size() != 2) {
                uploads.byOwner.clear();
            }
        };

        client.submit(client.request("Work.").file("a", "one").build());
        assertThat(uploads.batches).hasSize(2);

        assertThatThrownBy(() ->
                        client.submit(client.request("Work.").file("a", "two").build()))
                .hasMessageStartingWith("content_missing");
        assertThat(uploads.batches).hasSize(5);
        assertThat(runs.submitted()).hasSize(1);
    }

    private Runs client() {
        RivumiClient client =
                RivumiClient.builder(server.url(), "alice-key").httpClient(HTTP).build();
        opened.add(client);
        return client;
    }

    private HttpReply upload(String body, String key) throws IOException {
        return call("POST", "/v1/contents", body, key, BYTES);
    }

    private HttpReply ask(String body, String key) throws IOException {
        return call("POST", "/v1/contents/missing", body, key, JSON);
    }

    private List<String> missing(String key, String... texts) throws IOException {
        List<String> digests = Stream.of(texts).map(ContentsApiTest::sha256).toList();
        HttpReply answer = ask(Description.JSON.writeValueAsString(Map.of("sha256", digests)), key);
        return answer.json().get("missing").valueStream().map(JsonNode::asText).toList();
    }

    private static String naming(String text, int size) {
        return REQUEST.replace(
                "{\"a.txt\": \"a\"}",
                "[{\"path\": \"a\", \"sha256\": \"%s\", \"size\": %d}]".formatted(sha256(text), size));
    }

    private static String sha256(String text) {
        return Digest.of(text.getBytes(UTF_8)).toString();
    }
}
