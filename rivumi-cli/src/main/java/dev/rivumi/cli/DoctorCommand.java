package dev.rivumi.cli;

import static java.util.stream.Collectors.joining;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.cli.settings.SettingOverrides;
import dev.rivumi.config.BackendSettings;
import dev.rivumi.gateway.Model;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "doctor", description = "Say which backends work here, what each enforces, and how to fix the rest.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    BackendOptions options = new BackendOptions();

    private final Terminal terminal;

    DoctorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        SettingOverrides settings = options.overrides();
        if (!options.settings.isEmpty() && !settings.at("backend.name").isGiven()) {
            throw new IllegalArgumentException("--set belongs to one backend. Name it with --backend.");
        }
        Configuration configuration = settings.bind(terminal.variables());
        if (options.file != null) {
            // This tries every setting and secret, and opens nothing.
            configuration.builder();
            terminal.out().println(UntrustedText.line(options.file + ": valid"));
        }
        Map<String, Probe> probes = probe(configuration.settings().backend());
        probes.forEach(this::describe);
        describeModels(configuration);
        return probes.values().stream().anyMatch(Probe::isUsable) ? Main.COMPLETED : Main.FAILED;
    }

    /** Probes the backend that runs would use, or all of them if nothing says which that is. */
    private Map<String, Probe> probe(@Nullable BackendSettings given) {
        if (given == null && options.file == null) {
            return SandboxProviders.probeAll();
        }
        Optional<BackendSettings> backend = Optional.ofNullable(given);
        String name = backend.map(BackendSettings::name).orElse("local");
        try (SandboxProvider provider = SandboxProviders.load(
                name, backend.map(BackendSettings::settings).orElse(Map.of()))) {
            return Map.of(name, provider.probe());
        }
    }

    private void describe(String name, Probe probe) {
        terminal.out().println(name + ": " + (probe.isUsable() ? "usable" : "not usable"));
        if (probe.isUsable()) {
            row("protections", protections(probe, true));
            row("missing", protections(probe, false));
        }
        row("reason", probe.reason());
        row("remedy", probe.remedy());
    }

    private void describeModels(Configuration configuration) {
        try {
            List<String> names =
                    configuration.requireModels().stream().map(Model::name).toList();
            terminal.out().println("models: " + UntrustedText.line(String.join(", ", names)));
        } catch (IllegalArgumentException problem) {
            terminal.out().println("models: none, which is enough for the demo");
            row("remedy", String.valueOf(problem.getMessage()));
        }
    }

    private static String protections(Probe probe, boolean inForce) {
        return Arrays.stream(Protection.values())
                .filter(protection -> probe.protections().contains(protection) == inForce)
                .map(Protection::id)
                .collect(joining(", "));
    }

    private void row(String name, String value) {
        if (!value.isEmpty()) {
            terminal.out().printf("  %-12s %s%n", name + ":", terminal.reworded(value));
        }
    }
}
