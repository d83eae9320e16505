package dev.rivumi.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.RecordedCall;
import dev.rivumi.gateway.dialect.Adaptation;
import dev.rivumi.gateway.dialect.Charge;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.Dialect;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.dialect.Provider;
import dev.rivumi.gateway.dialect.Quirks;
import dev.rivumi.gateway.dialect.Reply;
import dev.rivumi.gateway.dialect.RequestRules;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.transcript.CallCopy;
import dev.rivumi.gateway.transcript.Transcriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import okhttp3.HttpUrl;
import okio.Buffer;

/** The first byte chooses an API and what the rest is: a request, a reply, a provider's complaint, or text around a key. */
public final class ModelProxyFuzzer {
    private static final String KEY = "sk-abcdZq8xW3/vKp0LmN7bT5yHc2wxyz";
    private static final String TOKEN = "eyJhbGciOiJIUzI1NiJ9.token";
    private static final List<String> PATHS = List.of("/v1/chat/completions", "/v1/responses", "/v1/messages");
    private static final RequestRules RULES = new RequestRules("m", OptionalInt.empty(), Set.of(), Set.of());
    private static final Provider PROVIDER = Provider.at(HttpUrl.get("https://example.com"));
    private static final BlockingQueue<RecordedCall> RECORDED = new LinkedBlockingQueue<>();
    private static final Transcriber TRANSCRIBER = new Transcriber(RECORDED::add, List.of(() -> KEY));

    private ModelProxyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws Refusal, InterruptedException {
        if (input.length == 0) {
            return;
        }
        int choice = input[0] & 0xff;
        Dialect dialect = Dialect.at(PATHS.get(choice % 3)).orElseThrow();
        Buffer rest = new Buffer().write(input, 1, input.length - 1);
        switch (choice / 3 % 5) {
            case 0 -> whatIsForwardedPassesTheChecksAgain(dialect, rest);
            case 1 -> aReplyIsChargedSoundly(dialect, rest.readUtf8());
            case 2 -> noComplaintRaisesOrRemovesTheCap(dialect, rest.readUtf8());
            case 3 -> theKeyIsHiddenAndAnEchoTellsNothing(rest.readUtf8());
            default -> aTranscriptHoldsNoSecret(rest.readUtf8());
        }
    }

    private static void whatIsForwardedPassesTheChecksAgain(Dialect dialect, Buffer body) throws Refusal {
        CheckedRequest request;
        try {
            request = new CheckedRequest(dialect, body, RULES);
        } catch (Refusal refused) {
            return;
        }
        assertThat(request.inputEstimate()).isNotNegative();
        assertThat(capOf(dialect, request.finish(100, Quirks.assumed(dialect, PROVIDER))))
                .isEqualTo(100);
    }

    /** Each line is an event. A stream that has not ended costs at least what was reserved. */
    private static void aReplyIsChargedSoundly(Dialect dialect, String text) throws Refusal {
        Reply stream = emptyRequest(dialect).newReply(new KeyFilter(KEY));
        text.lines().forEach(data -> stream.onEvent(data.startsWith(" ") ? "error" : "", data));
        Reply whole = emptyRequest(dialect).newReply(new KeyFilter(KEY));
        whole.onBody(text);
        for (Reply reply : List.of(stream, whole)) {
            Charge charge = reply.charge(7, 9);
            assertThat(charge.input() + charge.output()).isGreaterThanOrEqualTo(reply.hasEnded() ? 1 : 16);
            assertThat(charge.cachedInput() + charge.cacheWrites()).isBetween(0L, charge.input());
            assertThat(charge.reasoning()).isBetween(0L, charge.output());
            assertThat(reply.failure().orElse("")).doesNotContain("\n");
        }
    }

    private static void noComplaintRaisesOrRemovesTheCap(Dialect dialect, String complaint) throws Refusal {
        Adaptation adaptation = new Adaptation(emptyRequest(dialect), Quirks.assumed(dialect, PROVIDER), 9_000);
        for (int tries = 1; adaptation.answers(complaint); tries++) {
            assertThat(tries).isLessThanOrEqualTo(3);
            assertThat(capOf(dialect, adaptation.body())).isBetween(1L, 9_000L);
        }
        ErrorBodies.delaySeconds(complaint)
                .ifPresent(seconds -> assertThat(seconds).containsOnlyDigits());
        assertThat(ErrorBodies.summary(ErrorBodies.unwrapped(complaint))).doesNotContain("\n");
    }

    /** A dollar sign stands for the key. */
    private static void theKeyIsHiddenAndAnEchoTellsNothing(String text) {
        KeyFilter filter = new KeyFilter(KEY);
        String quoting = text.replace("$", KEY);
        byte[] content = quoting.getBytes(UTF_8);
        filter.inContent(content);
        assertThat(List.of(filter.inError(quoting), filter.inText(quoting), new String(content, UTF_8)))
                .noneMatch(shown -> shown.contains(KEY));
        assertThat(filter.inText(text + " wxyz")).doesNotEndWith(" wxyz");
        if (!text.contains(KEY)) {
            Buffer sent = new Buffer().writeUtf8(text);
            assertThat(new KeyFilter(KEY, sent).inText(text))
                    .isEqualTo(new KeyFilter("sk-another-key-of-words", sent).inText(text));
        }
    }

    private static void aTranscriptHoldsNoSecret(String text) throws InterruptedException {
        byte[] body = text.replace("$", KEY).replace("#", TOKEN).getBytes(UTF_8);
        CallCopy copy =
                TRANSCRIBER.begin(new CallCopy.Caller("run", 1, TOKEN), "/v1").orElseThrow();
        copy.onRequest(new Buffer().write(body), body.length);
        copy.onReply(200, ByteBuffer.wrap(body), true);
        RecordedCall call = RECORDED.poll(30, TimeUnit.SECONDS);
        assertThat(List.of(call.request(), call.reply()))
                .allSatisfy(kept -> assertThat(kept).doesNotContain(KEY, TOKEN));
    }

    private static CheckedRequest emptyRequest(Dialect dialect) throws Refusal {
        return new CheckedRequest(dialect, new Buffer().writeUtf8("{\"stream\":true}"), RULES);
    }

    private static long capOf(Dialect dialect, Buffer forwarded) throws Refusal {
        return new CheckedRequest(dialect, forwarded, RULES).outputCap();
    }
}
