package dev.rivumi.cli;

import dev.rivumi.agent.Agents;
import dev.rivumi.config.internal.Words;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.CheckTemplate;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The operator's choices, which every command that starts runs shares. */
final class HostOptions {
    enum Policy {
        DEFAULT,
        NARROW
    }

    @Option(names = "--backend", paramLabel = "NAME", description = "Where sandboxes run. Default: local.")
    String backend = "local";

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting of the backend.")
    Map<String, String> settings = new LinkedHashMap<>();

    @Option(names = "--state", paramLabel = "DIR", description = "Keep runs in SQLite in this folder.")
    @Nullable
    Path state;

    @Option(names = "--jdbc", paramLabel = "URL", description = "Keep runs in this PostgreSQL database.")
    @Nullable
    String jdbcUrl;

    @Option(names = "--transcripts", description = "Keep each run's model calls in the store.")
    boolean transcripts;

    @Option(names = "--policy", paramLabel = "NAME", description = "What requests may hold: default or narrow.")
    Policy policy = Policy.DEFAULT;

    @Option(names = "--allow-check", paramLabel = "COMMAND", description = "One more check that requests may name.")
    List<String> checks = new ArrayList<>();

    @Option(
            names = "--check-parameter",
            paramLabel = "NAME=PATTERN",
            description = "Lets NAME in an --allow-check stand for any value that the pattern matches.")
    Map<String, String> checkParameters = new LinkedHashMap<>();

    @Mixin
    EnvironmentOptions environment = new EnvironmentOptions();

    RequestPolicy policy(List<Model> models) {
        RequestPolicy.Builder builder =
                (policy == Policy.NARROW ? RequestPolicy.narrow() : RequestPolicy.defaults()).toBuilder();
        checks.forEach(check -> allow(Words.split(check), builder));
        return builder.models(models.stream().map(Model::name).toList()).build();
    }

    private void allow(List<String> check, RequestPolicy.Builder policy) {
        checkParameters.entrySet().stream()
                .filter(parameter -> check.stream().anyMatch(word -> word.contains(parameter.getKey())))
                .findFirst()
                .ifPresentOrElse(
                        parameter ->
                                policy.allowCheck(CheckTemplate.of(check, parameter.getKey(), parameter.getValue())),
                        () -> policy.allowCheck(check.toArray(String[]::new)));
    }

    Rivumi.Builder builder(List<Model> models, List<String> agentArgv) {
        Rivumi.Builder builder = Rivumi.builder()
                .backend(backend, settings)
                .policy(policy(models))
                .environment(environment.environment())
                .agent(agentArgv.isEmpty() ? Agents.bundled() : Agent.command(agentArgv));
        models.forEach(builder::model);
        if (transcripts) {
            builder.keepTranscripts();
        }
        return withStore(builder);
    }

    /** Returns a host that takes no runs, and deletes none, since it cannot know the store's retention. */
    Rivumi.Builder reader() {
        if (jdbcUrl == null && (state == null || !Files.isDirectory(state))) {
            throw new IllegalArgumentException("Name the run's store: its folder with --state, or --jdbc.");
        }
        return withStore(
                Rivumi.builder().backend(backend, settings).maxRunning(0).retention(Duration.ofDays(36_500)));
    }

    private Rivumi.Builder withStore(Rivumi.Builder builder) {
        if (state != null && jdbcUrl != null) {
            throw new IllegalArgumentException("--state and --jdbc each name a store. Give one.");
        }
        if (state != null) {
            builder.stateFolder(state);
        }
        if (jdbcUrl != null) {
            builder.dataSource(PostgresPool.open(jdbcUrl, null, null));
        }
        return builder;
    }
}
