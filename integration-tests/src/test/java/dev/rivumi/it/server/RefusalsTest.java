package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.Runs;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RefusalsTest extends ApiFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "X-None: 1",
                "Authorization: Bearer",
                "Authorization: Bearer ALICE-KEY",
                "Authorization: Bearer alice-ke",
                "Authorization: Bearer alice-key2",
                "Authorization: Basic alice-key"
            })
    void aWrongKeyIsRefusedBeforeAnyOfTheBodyIsSent(String header) throws IOException {
        assertThat(get("/v1/runs", "Authorization: bearer  alice-key").status()).isEqualTo(200);

        assertThat(get("/v1/runs", header).refusal()).isEqualTo("401 unauthorized");
        assertThat(raw("POST", "/v1/runs", header, JSON, "Content-Length: 999999999999")
                        .answer()
                        .refusal())
                .isEqualTo("401 unauthorized");
    }

    @Test
    void onlyAnAdmittedCallIsToldToContinue() throws IOException {
        String expect = "Expect: 100-continue";
        String length = "Content-Length: " + REQUEST.length();
        assertThat(raw("POST", "/v1/runs", JSON, expect, length).answer().status())
                .isEqualTo(401);
        assertThat(raw("POST", "/v1/runs", ALICE, expect, length).answer().status())
                .isEqualTo(415);
        assertThat(raw("POST", "/v1/runs", ALICE, JSON, expect, "Content-Length: 999999999")
                        .answer()
                        .status())
                .isEqualTo(413);

        RawCall admitted = raw("POST", "/v1/runs", ALICE, JSON, expect, length);
        assertThat(admitted.head().status()).isEqualTo(100);
        assertThat(admitted.send(REQUEST).answer().status()).isEqualTo(202);
    }

    @Test
    void aRequestsProblemsComeWithTheirCodesAndFields() throws IOException {
        restart(runs.policy(RequestPolicy.narrow()), builder -> builder);
        HttpReply answer = submit("", REQUEST.replace("a.txt", "../a").replace("Work.", " "), ALICE);

        assertThat(answer.refusal()).isEqualTo("400 invalid_instruction");
        assertThat(answer.json().get("problems").findValuesAsText("field"))
                .containsExactly("/instruction", "/files/..~1a");
        assertThat(submit("", "", ALICE).refusal()).isEqualTo("400 invalid_json");
        assertThat(submit("", REQUEST.replace("\"a\"", '"' + "a".repeat(64_001) + '"'), ALICE)
                        .refusal())
                .isEqualTo("413 source_file_too_large");
        assertThat(runs.submitted()).isEmpty();
    }

    @Test
    void onlyUncompressedJsonIsRead() throws IOException {
        assertThat(call("POST", "/v1/runs", REQUEST, ALICE, "Content-Type: text/plain")
                        .refusal())
                .isEqualTo("415 unsupported_media_type");
        assertThat(submit("", REQUEST, ALICE, "Content-Encoding: gzip").status())
                .isEqualTo(415);
        assertThat(call("POST", "/v1/runs", "\uFEFF" + REQUEST, ALICE, "Content-Type: Application/JSON; charset=utf-8")
                        .status())
                .isEqualTo(202);
    }

    @ParameterizedTest
    @CsvSource({
        "true, alice-key, 413 request_too_large",
        "false, alice-key, 413 request_too_large",
        "false, wrong, 401 unauthorized"
    })
    void aClientThatReadsOnlyAfterSendingEverythingSeesItsRefusal(boolean chunked, String key, String refusal)
            throws IOException {
        restart(runs.policy(RequestPolicy.narrow()), builder -> builder);
        String mebibyte = " ".repeat(1 << 20);
        RawCall call = raw(
                "POST",
                "/v1/runs",
                "Authorization: Bearer " + key,
                JSON,
                chunked ? CHUNKED : "Content-Length: " + (64 << 20));
        for (int i = 0; i < 64; i++) {
            call = chunked ? call.sendChunk(mebibyte) : call.send(mebibyte);
        }

        assertThat(call.answer().refusal()).isEqualTo(refusal);
    }

    @Test
    void soDoesTheJdksClient() throws Exception {
        restart(runs.policy(RequestPolicy.narrow()), builder -> builder);
        HttpRequest request = HttpRequest.newBuilder(server.url().resolve("/v1/runs"))
                .headers("Authorization", "Bearer alice-key", "Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(new byte[32 << 20]))
                .build();
        HttpResponse<String> response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());

        assertThat(response.statusCode()).isEqualTo(413);
        assertThat(response.body()).contains("request_too_large");
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /, 404 not_found",
        "GET, /v1/runs/a/b, 404 not_found",
        "DELETE, /v1/runs, 405 method_not_allowed",
        "GET, /v1/runs/a/cancel, 405 method_not_allowed",
        "GET, /v1/runs?stauts=failed, 400 invalid_parameter",
        "GET, /v1/runs?status=done, 400 invalid_parameter",
        "GET, /v1/runs?limit=0, 400 invalid_parameter",
        "GET, /v1/runs?limit=1&limit=2, 400 invalid_parameter",
        "GET, /v1/runs?label.a=%00, 400 invalid_parameter",
        "GET, /v1/runs?label.a=%zz, 400 invalid_parameter",
        "GET, /v1/runs?cursor=made-up, 400 invalid_cursor",
        "GET, /v1/runs/a?waitMillis=60001, 400 invalid_parameter",
        "POST, /v1/runs?wait=maybe, 400 invalid_parameter",
        "GET, /v1/runs/a%2Fb, 400 invalid_http",
        "PUT, /%, 400 invalid_http"
    })
    void everyMistakeIsAnsweredInJson(String method, String target, String refusal) throws IOException {
        assertThat(raw(method, target, ALICE, "Accept: text/html").answer().refusal())
                .isEqualTo(refusal);
    }

    @Test
    void soIsBrokenHttp() throws IOException {
        assertThat(raw("GET", "/x", "X-Long: " + "x".repeat(20_000)).answer().refusal())
                .isEqualTo("431 invalid_http");
        assertThat(raw("POST", "/v1/runs", ALICE, JSON, CHUNKED)
                        .send("not a chunk\r\n")
                        .answer()
                        .refusal())
                .isEqualTo("400 invalid_http");
    }

    @Test
    void aFullQueueAsksForALaterAttempt() throws IOException {
        runs.enqueueRefusal(new RequestRefusedException(RequestProblem.QUEUE_FULL, "Full."));

        assertThat(submit("", REQUEST, ALICE).refusal()).isEqualTo("429 queue_full");
    }

    @Test
    void aBugShowsNothingOfItself() throws IOException {
        runs.otherwise(request -> {
            throw new IllegalStateException("A private detail, thrown on purpose.");
        });
        HttpReply answer = submit("", REQUEST, ALICE);

        assertThat(answer.refusal()).isEqualTo("500 internal_error");
        assertThat(answer.body()).doesNotContain("private");
    }

    @Test
    void whileTheStoreIsDownEverythingIsUnavailable() throws IOException {
        AtomicBoolean down = new AtomicBoolean();
        Runs failing = (Runs) Proxy.newProxyInstance(
                Runs.class.getClassLoader(), new Class<?>[] {Runs.class}, (proxy, method, arguments) -> {
                    if (down.get() && Set.of("submit", "find", "list").contains(method.getName())) {
                        throw new RequestRefusedException(RequestProblem.UNAVAILABLE, "db.example.com is down.");
                    }
                    return method.getName().equals("health")
                            ? InvocationHandler.invokeDefault(proxy, method)
                            : method.invoke(runs, arguments);
                });
        restart(failing, builder -> builder);
        runOf("alice");
        down.set(true);

        assertThat(List.of(
                        submit("", REQUEST, ALICE),
                        get("/v1/runs", ALICE),
                        get("/v1/runs/run-1", ALICE),
                        get("/v1/runs/run-1/events", ALICE),
                        get("/healthz")))
                .extracting(HttpReply::refusal)
                .containsOnly("503 unavailable");
        assertThat(get("/healthz").body()).doesNotContain("example.com");
        assertThat(get("/livez").status()).isEqualTo(200);
        down.set(false);
        await().until(() -> call("HEAD", "/healthz", null).status() == 200);
    }
}
