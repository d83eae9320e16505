package com.example.fixes;

import static io.opentelemetry.api.common.AttributeKey.longKey;
import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.event.ContextClosedEvent;

/** One real application makes one run on the local backend, and each test looks at what it then shows. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FixApplicationTest {
    private static final String SCRIPT = "assert 2 - 2 == 4\n";
    private static final Reply FIX = Reply.byTurn(
            Reply.toolCall("replace_text", Map.of("path", "script.py", "old_text", "-", "new_text", "+"))
                    .withUsage(1_000, 100),
            Reply.text("Mended the sign.").withUsage(2_000, 50));

    private static ScriptedModel model;
    private static RunningApplication application;
    private static RunResult result;

    @BeforeAll
    static void startAndRun() {
        model = ScriptedModel.start().requireKey(System.getenv("MODEL_KEY")).otherwise(FIX);
        application = new RunningApplication(model);
        result = application.fix(SCRIPT).join();
    }

    @AfterAll
    static void stop() {
        application.close();
        model.close();
    }

    @Test
    void theRunIsVerifiedOnTheBootThatTheBuildNames() {
        assertThat(SpringBootVersion.getVersion()).isEqualTo(System.getProperty("boot.version"));
        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("+assert 2 + 2 == 4");
    }

    @Test
    void healthIsUpWithItsCounts() throws Exception {
        JsonNode health = application.actuator("health").at("/components/rivumi");

        assertThat(health.get("status").asText()).isEqualTo("UP");
        assertThat(health.get("details").fieldNames()).toIterable().containsExactly("running", "queued");
    }

    @Test
    void metricsCountTheRunItsTokensAndItsCost() throws Exception {
        assertThat(application.metric("rivumi.runs?tag=reason:verified", "COUNT"))
                .isEqualTo(1);
        assertThat(application.metric("rivumi.queue.wait", "COUNT")).isEqualTo(1);
        assertThat(application.metric("rivumi.runs.queued", "VALUE")).isZero();
        assertThat(application.metric("rivumi.tokens?tag=direction:input", "COUNT"))
                .isEqualTo(3_000);
        assertThat(application.metric("rivumi.cost?tag=model:model-name", "COUNT"))
                .isCloseTo(0.0075, within(1e-9));
        assertThat(application.metric("gen_ai.client.operation.duration", "COUNT"))
                .isEqualTo(2);
        assertThat(application.metric("gen_ai.client.token.usage?tag=gen_ai.token.type:output", "TOTAL"))
                .isEqualTo(150);
    }

    @Test
    void oneTraceLeadsFromTheCallerToEachPhaseAndModelCall() {
        List<SpanData> spans = await().until(
                        application::spansOfTheTrace,
                        all -> all.stream().anyMatch(span -> span.getKind() == SpanKind.SERVER));
        Map<String, String> names = spans.stream().collect(toMap(SpanData::getSpanId, SpanData::getName));
        names.put(RunningApplication.CALLER, "caller");

        assertThat(spans)
                .extracting(span -> names.get(span.getParentSpanId()) + " > " + span.getName())
                .containsOnly(
                        "caller > http post /fixes",
                        "http post /fixes > rivumi.run",
                        "rivumi.run > rivumi.baseline",
                        "rivumi.run > invoke_agent",
                        "invoke_agent > chat model-name",
                        "rivumi.run > rivumi.checks");
        assertThat(spans)
                .filteredOn(span -> span.getKind() == SpanKind.CLIENT)
                .allSatisfy(call -> assertThat(call.getAttributes().asMap())
                        .containsEntry(stringKey("gen_ai.operation.name"), "chat")
                        .containsEntry(stringKey("gen_ai.provider.name"), "openai")
                        .containsEntry(stringKey("gen_ai.request.model"), "model-name"))
                .extracting(call -> call.getAttributes().get(longKey("gen_ai.usage.input_tokens")))
                .containsExactly(1_000L, 2_000L);
        assertThat(spans.toString())
                .contains(result.runId())
                .doesNotContain("script.py", "Make the", "Mended", "made-up");
    }

    @ParameterizedTest
    @ValueSource(strings = {"env", "env/MODEL_KEY", "configprops", "beans", "health", "metrics", "conditions"})
    void noEndpointShowsASecret(String endpoint) throws Exception {
        assertThat(application.actuator(endpoint).toString())
                .doesNotContain(System.getenv("MODEL_KEY"), System.getenv("SIGNING"));
    }

    @Test
    void whatIsNoSecretIsShown() throws Exception {
        assertThat(application.actuator("env").toString()).contains("python3 script.py", "\"SIGNING\"");
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aRequestThatIsUnderWayAtShutdownGetsItsResult() throws Exception {
        Rivumi rivumi = application.context().getBean(Rivumi.class);
        CompletableFuture<Void> closing = new CompletableFuture<>();
        application.context().addApplicationListener(event -> {
            if (event instanceof ContextClosedEvent) {
                closing.complete(null);
            }
        });
        model.enqueue(Reply.from(request -> {
            closing.join();
            return FIX;
        }));
        int before = model.requestCount();
        CompletableFuture<RunResult> underWay = application.fix(SCRIPT);
        model.awaitRequests(before + 1, Duration.ofMinutes(1));
        assertThat(application.metric("rivumi.runs.running", "VALUE")).isEqualTo(1);

        application.close();

        assertThat(underWay.join().reason()).contains(RunReason.VERIFIED);
        assertThat(rivumi.health().isUp()).isFalse();
    }
}
