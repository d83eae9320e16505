package dev.rivumi.gateway.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.RecordedCall;
import dev.rivumi.gateway.dialect.ApiDialect;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ErrorBodies;
import dev.rivumi.gateway.dialect.KeyFilter;
import dev.rivumi.gateway.dialect.ProviderProfile;
import dev.rivumi.gateway.dialect.ProviderQuirks;
import dev.rivumi.gateway.dialect.ProviderReply;
import dev.rivumi.gateway.dialect.RequestAdapter;
import dev.rivumi.gateway.dialect.RequestRules;
import dev.rivumi.gateway.dialect.TokenCharge;
import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.transcript.RecordedCalls;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import okio.Buffer;
import okio.ForwardingSource;
import okio.Okio;
import okio.Source;

/** The first byte chooses an API and what the rest is: a request, a reply, a stream, a provider's complaint, or text around a key. */
public final class ModelProxyFuzzer {
    private static final String KEY = "sk-abcdZq8xW3/vKp0LmN7bT5yHc2wxyz";
    private static final String OTHER_KEY = "sk-another-key-of-words";
    private static final String TOKEN = "eyJhbGciOiJIUzI1NiJ9.token";
    private static final List<String> PATHS = List.of("/v1/chat/completions", "/v1/responses", "/v1/messages");
    private static final RequestRules RULES = new RequestRules("m", OptionalInt.empty(), Set.of(), Set.of());
    private static final ProviderProfile PROVIDER = ProviderProfile.at(HttpUrl.get("https://example.com"));
    private static final int MAX_STREAM_BYTES = 200;

    private static final Pattern ONE_EVENT = Pattern.compile("(event: [^\\r\\n]++\\n)?+(?:data: [^\\r\\n]*+\\n)++\\n");

    private ModelProxyFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        if (input.length == 0) {
            return;
        }
        int choice = input[0] & 0xff;
        ApiDialect dialect = ApiDialect.at(PATHS.get(choice % 3)).orElseThrow();
        Buffer rest = new Buffer().write(input, 1, input.length - 1);
        switch (choice / 3 % 6) {
            case 0 -> whatIsForwardedPassesTheChecksAgain(dialect, rest);
            case 1 -> aReplyIsChargedSoundly(dialect, rest.readUtf8());
            case 2 -> noComplaintRaisesOrRemovesTheCap(dialect, rest.readUtf8());
            case 3 -> theKeyIsHiddenAndAnEchoTellsNothing(rest.readUtf8());
            case 4 -> aTranscriptHoldsNoSecret(rest.readUtf8());
            default -> aStreamIsRelayedAlikeHoweverItIsSplit(dialect, rest);
        }
    }

    private static void whatIsForwardedPassesTheChecksAgain(ApiDialect dialect, Buffer body) throws Refusal {
        CheckedRequest request;
        try {
            request = new CheckedRequest(dialect, body, RULES);
        } catch (Refusal refused) {
            return;
        }
        assertThat(request.inputEstimate()).isNotNegative();
        assertThat(capOf(dialect, request.finish(100, ProviderQuirks.assumed(dialect, PROVIDER))))
                .isEqualTo(100);
    }

    /** Each line is an event. A stream that has not ended costs at least what was reserved. */
    private static void aReplyIsChargedSoundly(ApiDialect dialect, String text) throws Refusal {
        ProviderReply stream = emptyRequest(dialect).newReply(new KeyFilter(KEY));
        text.lines().forEach(data -> stream.onEvent(data.startsWith(" ") ? "error" : "", data));
        ProviderReply whole = emptyRequest(dialect).newReply(new KeyFilter(KEY));
        whole.onBody(text);
        for (ProviderReply reply : List.of(stream, whole)) {
            TokenCharge charge = reply.charge(7, 9);
            assertThat(charge.input() + charge.output()).isGreaterThanOrEqualTo(reply.hasEnded() ? 1 : 16);
            assertThat(charge.cachedInput() + charge.cacheWrites()).isBetween(0L, charge.input());
            assertThat(charge.reasoning()).isBetween(0L, charge.output());
            assertThat(reply.failure().orElse("")).doesNotContain("\n");
        }
    }

    private static void aStreamIsRelayedAlikeHoweverItIsSplit(ApiDialect dialect, Buffer stream) throws IOException {
        Relayed whole = relay(dialect, stream.copy(), Long.MAX_VALUE);

        assertThat(relay(dialect, stream.copy(), 1 + stream.size() % 7)).isEqualTo(whole);
    }

    private record Relayed(List<String> events, TokenCharge charge) {}

    /** The agent gets only whole events, and the call is settled once, before it can see the last. */
    private static Relayed relay(ApiDialect dialect, Buffer stream, long bytesPerRead) throws Refusal {
        ProviderReply reply = emptyRequest(dialect).newReply(new KeyFilter(KEY));
        Source provider = new ForwardingSource(stream) {
            @Override
            public long read(Buffer sink, long most) throws IOException {
                return super.read(sink, Math.min(most, bytesPerRead));
            }
        };
        List<String> events = new ArrayList<>();
        AtomicInteger settled = new AtomicInteger();
        Consumer<byte[]> agent = event -> {
            assertThat(settled).hasValue(reply.hasEnded() || reply.error().isPresent() ? 1 : 0);
            events.add(new String(event, UTF_8));
        };
        boolean mayPassTheCap = stream.size() + "\n\n".length() > MAX_STREAM_BYTES;
        try {
            new StreamRelay(Okio.buffer(provider), reply, MAX_STREAM_BYTES, settled::incrementAndGet)
                    .run(agent, () -> {});
            assertThat(reply.hasEnded()).isTrue();
            assertThat(settled).hasValue(1);
        } catch (IOException broken) {
            assertThat(mayPassTheCap || !reply.hasEnded()).isTrue();
        }
        assertThat(events).allMatch(ONE_EVENT.asMatchPredicate());
        return new Relayed(events, reply.charge(7, 9));
    }

    private static void noComplaintRaisesOrRemovesTheCap(ApiDialect dialect, String complaint) throws Refusal {
        RequestAdapter adapter =
                new RequestAdapter(emptyRequest(dialect), ProviderQuirks.assumed(dialect, PROVIDER), 9_000);
        for (int tries = 1; adapter.answers(complaint); tries++) {
            assertThat(tries).isLessThanOrEqualTo(3);
            assertThat(capOf(dialect, adapter.body())).isBetween(1L, 9_000L);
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
        if (!text.contains(KEY) && !text.contains(OTHER_KEY)) {
            Buffer sent = new Buffer().writeUtf8(text);
            assertThat(new KeyFilter(KEY, sent).inText(text)).isEqualTo(new KeyFilter(OTHER_KEY, sent).inText(text));
        }
    }

    private static void aTranscriptHoldsNoSecret(String text) {
        byte[] body = text.replace("$", KEY).replace("#", TOKEN).getBytes(UTF_8);
        RecordedCall call = RecordedCalls.of(body, body, KEY, TOKEN);
        assertThat(List.of(call.request(), call.reply()))
                .allSatisfy(kept -> assertThat(kept).doesNotContain(KEY, TOKEN));
    }

    private static CheckedRequest emptyRequest(ApiDialect dialect) throws Refusal {
        return new CheckedRequest(dialect, new Buffer().writeUtf8("{\"stream\":true}"), RULES);
    }

    private static long capOf(ApiDialect dialect, Buffer forwarded) throws Refusal {
        return new CheckedRequest(dialect, forwarded, RULES).outputCap();
    }
}
