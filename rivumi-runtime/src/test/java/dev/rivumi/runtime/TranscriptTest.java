package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.TranscriptEntry;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.Reply;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a run keeps of its model calls. */
class TranscriptTest extends SharedStoreFixture {
    private static final String CHAT = "/chat/completions";
    private static final OkHttpClient HTTP =
            new OkHttpClient.Builder().readTimeout(PATIENCE).build();

    private interface Calls {
        void make(AgentContext context) throws Exception;
    }

    private final List<String> sent = new CopyOnWriteArrayList<>();
    private final List<String> received = new CopyOnWriteArrayList<>();
    private final Random random = new Random(7);

    @ParameterizedTest
    @ValueSource(strings = {CHAT, "/responses", "/messages"})
    void anyHostReadsEachCallAsTheAgentSawIt(String api) {
        RunHandle run = run(api, 1 << 20, context -> {
            call(context, api, body(api, false, "héllo 🙂"));
            call(context, api, body(api, true, "again"));
        });

        List<TranscriptEntry> entries = start(host(FIXER).maxRunning(0))
                .find(run.id())
                .orElseThrow()
                .transcript()
                .toList();

        assertThat(entries)
                .extracting(TranscriptEntry::number, TranscriptEntry::path, TranscriptEntry::status)
                .containsExactly(tuple(1L, "/v1" + api, 200), tuple(2L, "/v1" + api, 200));
        assertThat(entries).extracting(TranscriptEntry::request).isEqualTo(sent);
        assertThat(entries).extracting(TranscriptEntry::reply).isEqualTo(received);
        assertThat(entries).noneMatch(entry -> entry.cut() || entry.broken());
    }

    @Test
    void noneIsKeptUnlessTheOperatorAsks() {
        Rivumi rivumi = start(context -> AgentOutcome.answered("status " + callModel(context)));
        RunHandle run = rivumi.submit(request(rivumi).build());

        assertThat(run.await().answer()).isEqualTo("status 200");
        assertThat(run.transcript()).isEmpty();
    }

    @Test
    void failedRefusedAndBrokenCallsAreKept() {
        model.enqueue(Reply.error(500, "melted"), Reply.text("half").withFault(Fault.endEarly(Fault.Point.BEFORE_END)));

        RunHandle run = run(CHAT, 1 << 20, context -> {
            call(context, CHAT, body(CHAT, false, "one"));
            call(context, CHAT, "not JSON");
            assertThatThrownBy(() -> call(context, CHAT, body(CHAT, true, "three")))
                    .isInstanceOf(IOException.class);
        });

        assertThat(run.transcript())
                .extracting(TranscriptEntry::status, TranscriptEntry::broken)
                .containsExactly(tuple(500, false), tuple(400, false), tuple(200, true));
        assertThat(run.transcript()).extracting(TranscriptEntry::request).isEqualTo(sent);
        assertThat(run.transcript(0).get(0).reply()).contains("melted");
    }

    @ParameterizedTest
    @ValueSource(strings = {CHAT, "/responses", "/messages"})
    void neitherKeyNorTokenIsKeptWhoeverRepeatsThem(String api) {
        List<String> secrets = new CopyOnWriteArrayList<>(List.of(KEY));

        RunHandle run = run(api, 1 << 20, context -> {
            secrets.add(context.token().substring(context.token().lastIndexOf('.') + 1));
            String both = "before " + KEY + " and " + context.token() + " after";
            model.otherwise(Reply.text(both));
            call(context, api, "refused before any key is fetched: " + both);
            call(context, api, body(api, false, both));
            call(context, api, body(api, true, both));
        });

        assertThat(run.transcript()).hasSize(3).allSatisfy(entry -> {
            assertThat(entry.request()).contains("before ****", "**** after").doesNotContain(secrets);
            assertThat(entry.reply() + streamedText(entry.reply())).doesNotContain(secrets);
        });
        assertThat(streamedText(run.transcript(2).get(0).reply()))
                .matches("before \\S{0,15}\\*{16,}\\S{0,15} and \\*+ after.*");
    }

    @Test
    void historyIsStoredOnceThoughCacheMarksMoveAndConversationsInterleave() {
        List<List<String>> conversations = List.of(new ArrayList<>(), new ArrayList<>());

        // 240 KB of history is sent as 1.9 MB.
        RunHandle run = run("/messages", 400_000, context -> {
            for (int turn = 0; turn < 30; turn++) {
                List<String> history = conversations.get(turn % 2);
                String block = "{\"type\":\"text\",\"text\":\"" + letters(8_000) + "\"";
                call(
                        context,
                        "/messages",
                        "{\"model\":\"m\",\"max_tokens\":99,\"messages\":[{\"role\":\"user\",\"content\":["
                                + String.join("", history) + block
                                + ",\"cache_control\":{\"type\":\"ephemeral\"}}]}]}");
                history.add(block + "},");
            }
        });

        assertThat(run.transcript(0)).hasSizeLessThan(30);
        assertThat(run.transcript().map(TranscriptEntry::request).toList().equals(sent))
                .as("every request is whole")
                .isTrue();
    }

    @Test
    void aFullTranscriptEndsWithAMarkAndTheCallsGoOn() {
        RunHandle run = run(CHAT, 100_000, context -> {
            for (int size : new int[] {50_000, 50_000, 10}) {
                call(context, CHAT, body(CHAT, false, letters(size)));
            }
        });

        assertThat(model.requestCount()).isEqualTo(3);
        assertThat(run.transcript())
                .extracting(TranscriptEntry::path, TranscriptEntry::cut)
                .containsExactly(tuple("/v1" + CHAT, false), tuple("", true));
    }

    @Test
    void aHugeBodyIsCutAndMarked() {
        RunHandle run = run(CHAT, 1 << 20, context -> call(context, CHAT, "x".repeat((8 << 20) + 1)));

        TranscriptEntry entry = run.transcript(0).get(0);
        assertThat(entry.cut()).isTrue();
        assertThat(entry.request().length()).isBetween(1, 8 << 20);
    }

    @Test
    void callsGoOnWhileTheTranscriptCannotBeWrittenAndAreKeptLater() {
        RunHandle run = run(CHAT, 1 << 20, context -> {
            AutoCloseable outage = database.refuseWrites("transcripts");
            try (outage) {
                call(context, CHAT, body(CHAT, true, "one"));
                call(context, CHAT, body(CHAT, true, "two"));
            }
        });

        assertThat(run.await().reason()).contains(RunReason.UNCHECKED);
        await().untilAsserted(() -> assertThat(run.transcript())
                .extracting(TranscriptEntry::request)
                .isEqualTo(sent));
    }

    @Test
    void itEndsWithTheRetention() throws Exception {
        RunHandle run = run(CHAT, 1 << 20, context -> call(context, CHAT, body(CHAT, false, "one")));
        assertThat(database.rows("transcript_pieces")).isNotEmpty();

        await().untilAsserted(() -> {
            deleteEndedRuns();
            assertThatThrownBy(() -> run.transcript(0)).isInstanceOf(NoSuchElementException.class);
        });

        assertThat(database.rows("transcripts")).isEmpty();
        assertThat(database.rows("transcript_pieces")).isEmpty();
    }

    private RunHandle run(String api, long maxBytes, Calls calls) {
        Model offered = api.equals("/messages")
                ? Model.anthropic(KEY, "m").withBaseUrl(model.origin().toString())
                : Model.openAi(KEY, "m").withBaseUrl(model.baseUrl().toString());
        Rivumi rivumi = start(database.use(Rivumi.builder())
                .model(offered)
                .backend(provider)
                .keepTranscripts(maxBytes)
                .agent(context -> {
                    calls.make(context);
                    return AgentOutcome.answered("done");
                }));
        RunHandle run = rivumi.submit(rivumi.request("Talk.").build());
        assertThat(run.await().answer()).as(run.await().message()).isEqualTo("done");
        return run;
    }

    private void call(AgentContext context, String api, String body) throws IOException {
        sent.add(body);
        Request request = new Request.Builder()
                .url(context.gatewayUrl() + api)
                .header("Authorization", "Bearer " + context.token())
                .header("Connection", "close")
                .post(RequestBody.create(body, MediaType.get("application/json")))
                .build();
        try (Response response = HTTP.newCall(request).execute()) {
            received.add(response.body().string());
        }
    }

    private static String body(String api, boolean streamed, String text) {
        String messages = api.equals("/responses") ? "\"input\"" : "\"max_tokens\":999,\"messages\"";
        return "{\"model\":\"m\", \"stream\":" + streamed + "," + messages + ":[{\"role\":\"user\",\"content\":\""
                + text + "\"}]}";
    }

    private static String streamedText(String events) {
        return Pattern.compile("\"(?:content|text|delta)\":\"([^\"]*)")
                .matcher(events)
                .results()
                .map(piece -> piece.group(1))
                .collect(Collectors.joining());
    }

    private String letters(int count) {
        return new String(random.ints(count, 'a', 'z' + 1).toArray(), 0, count);
    }
}
