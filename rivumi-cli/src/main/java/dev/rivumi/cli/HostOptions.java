package dev.rivumi.cli;

import dev.rivumi.cli.settings.SettingOverrides;
import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.request.RequestPolicy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The operator's choices, which every command that starts runs shares. Each stands for a key of the settings. */
final class HostOptions {
    @Mixin
    BackendOptions backend = new BackendOptions();

    @Option(names = "--state", paramLabel = "DIR", description = "Keep runs in SQLite in this folder.")
    @Nullable
    Path state;

    @Option(names = "--jdbc", paramLabel = "URL", description = "Keep runs in this PostgreSQL database.")
    @Nullable
    String jdbcUrl;

    @Option(names = "--transcripts", description = "Keep each run's model calls in the store.")
    @Nullable
    Boolean transcripts;

    @Option(names = "--policy", paramLabel = "NAME", description = "What requests may hold: default or narrow.")
    @Nullable
    String policy;

    @Option(names = "--allow-check", paramLabel = "COMMAND", description = "One more check that requests may name.")
    List<String> checks = new ArrayList<>();

    @Option(
            names = "--check-parameter",
            paramLabel = "NAME=PATTERN",
            description = "Lets NAME in an --allow-check stand for any value that the pattern matches.")
    Map<String, String> checkParameters = new LinkedHashMap<>();

    @Mixin
    EnvironmentOptions environment = new EnvironmentOptions();

    SettingOverrides overrides(List<String> agentArgv) {
        return overrides(agentArgv, RequestPolicy.DEFAULT_ENVIRONMENT);
    }

    /** The options that describe a sandbox change the named environment, if the file has it, or else the default. */
    SettingOverrides overrides(List<String> agentArgv, String environmentName) {
        SettingOverrides settings = backend.overrides();
        overrideStore(settings);
        settings.at("policy.preset").set("--policy", policy);
        settings.at("policy.checks").add("--allow-check", checks);
        settings.at("policy.check-parameters").add("--check-parameter", checkParameters);
        SettingOverrides.Key named = settings.at("environments").child(environmentName);
        environment.override(named.isGiven() ? named : settings.at("environments.default"));
        if (!agentArgv.isEmpty()) {
            settings.at("agent").set("The agent's command", Map.of("command", CommandWords.join(agentArgv)));
        }
        return settings;
    }

    private void overrideStore(SettingOverrides settings) {
        if (state != null && jdbcUrl != null) {
            throw new IllegalArgumentException("--state and --jdbc each name a store. Give one.");
        }
        if (jdbcUrl != null && !jdbcUrl.startsWith("jdbc:postgresql:")) {
            // The message leaves the URL out, because it may hold a password.
            throw new IllegalArgumentException(
                    "--jdbc takes a URL like jdbc:postgresql://db.example.com/rivumi?user=NAME. For SQLite, use --state.");
        }
        if (state != null || jdbcUrl != null) {
            settings.at("store.folder").remove();
            settings.at("store.jdbc-url").remove();
        }
        settings.at("store.folder").set("--state", state);
        settings.at("store.jdbc-url").set("--jdbc", jdbcUrl);
        settings.at("store.transcripts").set("--transcripts", transcripts);
    }
}
