package com.example.fixes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.rivumi.run.RunResult;
import dev.rivumi.testkit.model.ScriptedModel;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The application on a port of loopback, with an actuator that is told to show everything. */
final class RunningApplication implements AutoCloseable {
    static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
    static final String CALLER = "b7ad6b7169203331";

    private final HttpClient client = HttpClient.newHttpClient();
    private final InMemorySpanExporter exporter = InMemorySpanExporter.create();
    private final ConfigurableApplicationContext context;
    private final URI origin;

    RunningApplication(ScriptedModel model) {
        context = new SpringApplicationBuilder(FixApplication.class)
                .initializers(made -> made.getBeanFactory().registerSingleton("exporter", exporter))
                .properties(
                        "MODEL_URL=" + model.baseUrl(),
                        "rivumi.gateway.token-secret-env=SIGNING",
                        "rivumi.limits.drain-timeout=2m",
                        "spring.lifecycle.timeout-per-shutdown-phase=2m",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=graceful",
                        "spring.main.banner-mode=off",
                        "logging.level.root=warn",
                        "management.endpoints.web.exposure.include=*",
                        "management.endpoint.env.show-values=always",
                        "management.endpoint.configprops.show-values=always",
                        "management.endpoint.health.show-details=always",
                        "management.tracing.sampling.probability=1")
                .run();
        origin = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
    }

    ConfigurableApplicationContext context() {
        return context;
    }

    /** Posts the script as a caller in the trace {@link #TRACE} would. */
    CompletableFuture<RunResult> fix(String script) {
        HttpRequest request = HttpRequest.newBuilder(origin.resolve("/fixes"))
                .header("Content-Type", "text/plain")
                .header("traceparent", "00-" + TRACE + "-" + CALLER + "-01")
                .POST(HttpRequest.BodyPublishers.ofString(script))
                .build();
        return client.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> RunResult.fromJson(response.body()));
    }

    JsonNode actuator(String path) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(
                HttpRequest.newBuilder(origin.resolve("/actuator/" + path)).build(),
                HttpResponse.BodyHandlers.ofString());
        if (response.statusCode() != 200) {
            throw new AssertionError(path + " answered " + response.statusCode() + ": " + response.body());
        }
        return new ObjectMapper().readTree(response.body());
    }

    double metric(String query, String statistic) throws IOException, InterruptedException {
        for (JsonNode measurement : actuator("metrics/" + query).get("measurements")) {
            if (measurement.get("statistic").asText().equals(statistic)) {
                return measurement.get("value").asDouble();
            }
        }
        throw new AssertionError(query + " has no " + statistic);
    }

    List<SpanData> spansOfTheTrace() {
        context.getBean(SdkTracerProvider.class).forceFlush().join(10, TimeUnit.SECONDS);
        return exporter.getFinishedSpanItems().stream()
                .filter(span -> span.getTraceId().equals(TRACE))
                .toList();
    }

    @Override
    public void close() {
        context.close();
    }
}
