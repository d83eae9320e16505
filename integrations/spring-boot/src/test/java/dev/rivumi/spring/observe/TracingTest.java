package dev.rivumi.spring.observe;

import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rivumi.run.RunHandle;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.spring.StarterFixture;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import io.micrometer.tracing.ScopedSpan;
import io.micrometer.tracing.Tracer;
import io.micrometer.tracing.otel.bridge.OtelCurrentTraceContext;
import io.micrometer.tracing.otel.bridge.OtelTracer;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class TracingTest extends StarterFixture {
    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
    private final Tracer tracer = new OtelTracer(
            SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                    .build()
                    .get("test"),
            new OtelCurrentTraceContext(),
            event -> {});

    @Test
    void theTraceGoesOnAfterARestartAndEverySpanEnds(@TempDir Path folder) {
        Waiting agent = new Waiting();
        AtomicReference<String> runId = new AtomicReference<>();
        String[] properties = {"rivumi.store.folder=" + folder, "rivumi.limits.drain-timeout=0s"};
        ScopedSpan caller = tracer.startScopedSpan("caller");
        traced(agent).withPropertyValues(properties).run(context -> {
            Rivumi rivumi = context.getBean(Rivumi.class);
            runId.set(rivumi.submit(request(rivumi)).id());
            agent.started.acquire();
        });
        caller.end();

        traced(ANSWERS)
                .withPropertyValues(properties)
                .run(context -> context.getBean(Rivumi.class)
                        .find(runId.get())
                        .orElseThrow()
                        .await());

        assertThat(exporter.getFinishedSpanItems())
                .allMatch(span -> span.getTraceId().equals(caller.context().traceId()))
                .extracting(SpanData::getName, span -> attribute(span, "rivumi.reason"))
                .containsExactly(
                        tuple("invoke_agent", null),
                        tuple("rivumi.run", null),
                        tuple("caller", null),
                        tuple("invoke_agent", null),
                        tuple("rivumi.run", "unchecked"));
    }

    @Test
    void aCancelledRunEndsItsSpansWithoutAnError() {
        Waiting agent = new Waiting();
        traced(agent).run(context -> {
            Rivumi rivumi = context.getBean(Rivumi.class);
            RunHandle run = rivumi.submit(request(rivumi));
            agent.started.acquire();
            run.cancel();
        });

        assertThat(exporter.getFinishedSpanItems())
                .hasSize(2)
                .allMatch(span -> "cancelled".equals(attribute(span, "rivumi.reason")))
                .noneMatch(span -> span.getStatus().getStatusCode() == StatusCode.ERROR);
    }

    @Test
    void aFailedCallIsAnErrorWithoutTheProvidersWords() {
        Agent callsOnce = context -> {
            HttpRequest call = HttpRequest.newBuilder(URI.create(context.gatewayUrl() + "/chat/completions"))
                    .version(HttpClient.Version.HTTP_1_1)
                    .header("Authorization", "Bearer " + context.token())
                    .POST(HttpRequest.BodyPublishers.ofString("{\"model\":\"m\",\"messages\":[]}"))
                    .build();
            HttpClient.newHttpClient().send(call, HttpResponse.BodyHandlers.discarding());
            return AgentOutcome.of(1, "", "", "");
        };
        try (ScriptedModel model = ScriptedModel.start(Reply.error(500, "a quoted prompt"))) {
            traced(callsOnce)
                    .withPropertyValues("rivumi.models[0].base-url=" + model.baseUrl())
                    .run(context -> {
                        Rivumi rivumi = context.getBean(Rivumi.class);
                        rivumi.run(request(rivumi));
                    });
        }

        assertThat(exporter.getFinishedSpanItems())
                .filteredOn(span -> span.getStatus().getStatusCode() == StatusCode.ERROR)
                .extracting(SpanData::getName, span -> attribute(span, "error.type"))
                .containsExactly(tuple("chat m", "provider_failed"), tuple("rivumi.run", "model_failed"));
        assertThat(exporter.getFinishedSpanItems().toString()).doesNotContain("a quoted prompt");
    }

    @Test
    void aTracerThatIsSwitchedOffGivesNoParent() {
        assertThat(new RunTracing(Tracer.NOOP).currentTraceParent()).isEmpty();
    }

    private ApplicationContextRunner traced(Agent agent) {
        return starter(agent).withBean(Tracer.class, () -> tracer);
    }

    private static String attribute(SpanData span, String name) {
        return span.getAttributes().get(stringKey(name));
    }
}
