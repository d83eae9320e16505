package dev.rivumi.cli;

import dev.rivumi.cli.settings.SettingOverrides;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The configuration file and the backend, which every command takes. */
final class BackendOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "The operator's settings, in YAML. Options override them.")
    @Nullable
    Path file;

    @Option(names = "--backend", paramLabel = "NAME", description = "Where sandboxes run. Default: local.")
    @Nullable
    String name;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting of the backend.")
    Map<String, String> settings = new LinkedHashMap<>();

    SettingOverrides overrides() {
        SettingOverrides overrides = SettingOverrides.of(file);
        SettingOverrides.Key named = overrides.at("backend.name");
        if (name != null && !(named.isGiven() ? named.is(name) : name.equals("local"))) {
            // The file's settings are for another backend.
            overrides.at("backend").remove();
        }
        named.set("--backend", name);
        overrides.at("backend.settings").add("--set", settings);
        return overrides;
    }
}
