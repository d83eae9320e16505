package dev.rivumi.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.testkit.model.Fault.Point;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptedModelTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final OkHttpClient STREAMS = new OkHttpClient.Builder()
            .retryOnConnectionFailure(false)
            .readTimeout(Duration.ofMinutes(1))
            .build();
    private static final String CHAT = "/chat/completions";
    private static final String STREAM = "{\"model\":\"m\",\"stream\":true}";

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @Test
    void answersInOrderThenSaysThatTheScriptIsOver() throws Exception {
        model.enqueue(Reply.text("one"), Reply.text("two"));
        assertThat(post(CHAT, "{}").body()).contains("one");
        assertThat(post("/messages", "{}").body()).contains("two");
        HttpResponse<String> third = post(CHAT, "{}");
        assertThat(third.statusCode()).isEqualTo(400);
        assertThat(third.body()).contains("no reply left");
    }

    @Test
    void recordsPathHeadersAndBody() throws Exception {
        post("/messages?beta=true", STREAM, "X-Api-Key", "secret");
        ModelRequest request = model.awaitRequests(1, Duration.ofMinutes(1)).get(0);
        assertThat(request.path()).isEqualTo("/v1/messages?beta=true");
        assertThat(request.header("X-API-KEY")).contains("secret");
        assertThat(request.body()).isEqualTo(STREAM);
        assertThat(request.model()).isEqualTo("m");
        assertThat(request.streamed()).isTrue();
        assertThat(request.toString()).doesNotContain("secret");
        assertThatThrownBy(() -> model.awaitRequests(2, Duration.ofMillis(1))).hasMessageContaining("1 of 2");
    }

    @Test
    void refusalsUseUpNoReply() throws Exception {
        model.requireKey("key").enqueue(Reply.text("one"), Reply.text("two"));
        assertThat(post(CHAT, "{}").statusCode()).isEqualTo(401);
        assertThat(post(CHAT, "{}", "Authorization", "Bearer other").statusCode())
                .isEqualTo(401);
        assertThat(post("/messages/count_tokens", "{}", "x-api-key", "key").statusCode())
                .isEqualTo(404);
        assertThat(post(CHAT, "{", "x-api-key", "key").statusCode()).isEqualTo(400);
        assertThat(post(CHAT, "{}", "Authorization", "Bearer key").body()).contains("one");
        assertThat(post(CHAT, "{}", "x-api-key", "key").body()).contains("two");
        assertThat(model.requestCount()).isEqualTo(6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"""
                {"tools":[{"type":"function","function":{"name":"ls"}}],"messages":[{"role":"user","content":"go"},
                 {"role":"assistant"},{"role":"tool","content":"a"},{"role":"tool","content":[{"text":"b"}]}]}""", """
                {"tools":[{"name":"ls"}],"messages":[{"role":"user","content":"go"},{"role":"assistant"},
                 {"role":"user","content":[{"type":"tool_result","content":"a"},
                  {"type":"tool_result","content":[{"text":"b"}]}]}]}""", """
                {"input":[{"type":"additional_tools","tools":[{"type":"namespace","name":"n","tools":[{"name":"ls"}]}]},
                 {"role":"assistant"},{"type":"function_call"},{"type":"custom_tool_call"},
                 {"type":"function_call_output","output":"a"},{"type":"custom_tool_call_output","output":"b"}]}"""})
    void aConversationReadsTheSameInEveryApi(String body) {
        ModelRequest request = new ModelRequest("POST", "/", Map.of(), body);
        assertThat(request.turn()).isEqualTo(1);
        assertThat(request.toolNames()).containsExactly("ls");
        assertThat(request.toolResults()).containsExactly("a", "b");
    }

    @Test
    void leadsManyConversationsAtOnceByTurn() {
        model.otherwise(Reply.byTurn(Reply.text("first"), Reply.text("later")));
        List<CompletableFuture<HttpResponse<String>>> replies = IntStream.range(0, 60)
                .mapToObj(i -> "{\"messages\":[" + "{\"role\":\"assistant\"},{},".repeat(i % 3) + "{}]}")
                .map(body -> HTTP.sendAsync(request(CHAT, body), BodyHandlers.ofString()))
                .toList();
        for (int i = 0; i < replies.size(); i++) {
            assertThat(replies.get(i).join().body()).contains(i % 3 == 0 ? "first" : "later");
        }
    }

    @Test
    void aFunctionThatThrowsFailsTheTestOnClose() throws Exception {
        model.enqueue(Reply.from(request -> Reply.text(request.toolResults().get(0))));
        assertThat(post(CHAT, "{}").statusCode()).isEqualTo(400);
        assertThatThrownBy(model::close).hasCauseInstanceOf(IndexOutOfBoundsException.class);
    }

    @Test
    void malformedArgumentsArriveUnchanged() throws Exception {
        model.otherwise(Reply.toolCall("ls", "{\"a\": "));
        assertThat(json(CHAT, "{}").findValuesAsText("arguments")).containsExactly("{\"a\": ");
        assertThat(json("/responses", "{}").findValuesAsText("arguments")).containsExactly("{\"a\": ");
        assertThat(json("/messages", "{}").findValuesAsText("input")).containsExactly("{\"a\": ");
    }

    @Test
    void responsesCallsAToolAsItWasOffered() throws Exception {
        model.enqueue(Reply.toolCall("patch", "*** Begin"));
        String offer = "{'tools':[{'type':'namespace','name':'n','tools':[{'type':'custom','name':'patch'}]}]}";
        JsonNode call = json("/responses", offer.replace('\'', '"')).at("/output/0");
        assertThat(List.of("type", "namespace", "input"))
                .map(field -> call.path(field).asText())
                .containsExactly("custom_tool_call", "n", "*** Begin");
    }

    @Test
    void aChatStreamHasUsageOnlyWhenAsked() throws Exception {
        model.otherwise(Reply.text("hi"));
        assertThat(post(CHAT, STREAM).body()).doesNotContain("prompt_tokens");
        assertThat(post(CHAT, "{\"stream\":true,\"stream_options\":{\"include_usage\":true}}")
                        .body())
                .contains("prompt_tokens");
    }

    @ParameterizedTest
    @CsvSource({"/chat/completions,length", "/responses,max_output_tokens", "/messages,max_tokens"})
    void usageCanBeLeftOutAndTheCapReached(String route, String stopReason) throws Exception {
        model.otherwise(Reply.text("hi").withoutUsage().withOutputCapReached());
        for (String body : List.of("{}", STREAM)) {
            assertThat(post(route, body).body())
                    .contains('"' + stopReason + '"')
                    .doesNotContain("input_tokens", "prompt_tokens");
        }
    }

    @Test
    void anErrorCarriesItsHeaders() throws Exception {
        model.enqueue(Reply.error(429, "Slow down.").withHeader("retry-after", "5"));
        HttpResponse<String> response = post("/messages", STREAM);
        assertThat(response.statusCode()).isEqualTo(429);
        assertThat(response.headers().firstValue("retry-after")).contains("5");
        assertThat(response.body()).contains("rate_limit_error", "Slow down.");
    }

    @ParameterizedTest
    @CsvSource({"/chat/completions,[DONE]", "/responses,response.completed", "/messages,message_stop"})
    void faultsStrikeWhereTheySay(String route, String end) throws Exception {
        model.enqueue(broken(Fault.disconnect(Point.BEFORE_HEADERS)));
        assertThatThrownBy(() -> stream(route).execute()).isInstanceOf(IOException.class);

        assertThat(untilBroken(route, Point.AFTER_FIRST_EVENT))
                .containsOnlyOnce("\n\n")
                .endsWith("\n\n");
        assertThat(untilBroken(route, Point.MID_EVENT)).containsOnlyOnce("\n\n").doesNotEndWith("\n");
        assertThat(untilBroken(route, Point.BEFORE_END)).contains("hello").doesNotContain(end);

        model.enqueue(broken(Fault.endEarly(Point.BEFORE_END)), broken(Fault.errorEvent()), broken(Fault.errorEvent()));
        assertThat(post(route, STREAM).body()).contains("hello").doesNotContain(end);
        assertThat(post(route, STREAM).body()).contains("hello", "mid-stream").doesNotContain(end);
        assertThat(post(route, "{}").statusCode()).isEqualTo(500);
    }

    @Test
    void aPauseHoldsTheRestBackUntilResumed() throws Exception {
        CompletableFuture<Void> resume = new CompletableFuture<>();
        model.enqueue(broken(Fault.pause(Point.AFTER_FIRST_EVENT, resume)));
        try (Response response = stream(CHAT).execute()) {
            assertThat(response.body().source().readUtf8Line()).contains("assistant");
            response.body().source().timeout().timeout(200, TimeUnit.MILLISECONDS);
            assertThatThrownBy(() -> response.body().string()).hasMessageContaining("time");
        }
        model.enqueue(broken(Fault.pause(Point.AFTER_FIRST_EVENT, resume)));
        try (Response response = stream(CHAT).execute()) {
            resume.complete(null);
            assertThat(response.body().string()).contains("hello").endsWith("[DONE]\n\n");
        }
    }

    @Test
    void closingCutsAStalledReply() throws Exception {
        model.enqueue(broken(Fault.stall(Point.BEFORE_HEADERS)));
        CompletableFuture<?> stalled = HTTP.sendAsync(request(CHAT, STREAM), BodyHandlers.ofString());
        model.awaitRequests(1, Duration.ofMinutes(1));
        model.close();
        assertThatThrownBy(stalled::join).hasCauseInstanceOf(IOException.class);
    }

    @Test
    void worksWithoutJUnitOnTheClassPath() throws Exception {
        List<URL> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            if (!entry.contains("junit") && !entry.contains("opentest4j")) {
                jars.add(new File(entry).toURI().toURL());
            }
        }
        try (URLClassLoader bare = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThatThrownBy(() -> bare.loadClass(Test.class.getName())).isInstanceOf(ClassNotFoundException.class);
            Object script = Array.newInstance(bare.loadClass(Reply.class.getName()), 0);
            Class<?> type = bare.loadClass(ScriptedModel.class.getName());
            try (AutoCloseable other =
                    (AutoCloseable) type.getMethod("start", script.getClass()).invoke(null, script)) {
                URI url = URI.create(type.getMethod("baseUrl").invoke(other) + CHAT);
                HttpRequest request = HttpRequest.newBuilder(url)
                        .POST(HttpRequest.BodyPublishers.ofString("{}"))
                        .build();
                assertThat(HTTP.send(request, BodyHandlers.ofString()).body()).contains("no reply left");
            }
        }
    }

    private static Reply broken(Fault fault) {
        return Reply.text("hello").withFault(fault);
    }

    private String untilBroken(String route, Point point) throws IOException {
        model.enqueue(broken(Fault.disconnect(point)));
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        try (InputStream body = stream(route).execute().body().byteStream()) {
            assertThatThrownBy(() -> body.transferTo(received)).isInstanceOf(IOException.class);
        }
        return received.toString(UTF_8);
    }

    private Call stream(String route) {
        return STREAMS.newCall(new Request.Builder()
                .url(model.baseUrl() + route)
                .post(RequestBody.create(STREAM.getBytes(UTF_8)))
                .build());
    }

    private JsonNode json(String route, String body) throws Exception {
        return WireFormat.parse(post(route, body).body());
    }

    private HttpResponse<String> post(String route, String body, String... headers) throws Exception {
        return HTTP.send(request(route, body, headers), BodyHandlers.ofString());
    }

    private HttpRequest request(String route, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(model.baseUrl() + route))
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return (headers.length == 0 ? request : request.headers(headers)).build();
    }
}
