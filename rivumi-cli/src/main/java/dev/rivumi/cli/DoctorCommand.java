package dev.rivumi.cli;

import static java.util.stream.Collectors.joining;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "doctor", description = "Say which backends work here, what each enforces, and how to fix the rest.")
final class DoctorCommand implements Callable<Integer> {
    @Option(names = "--backend", paramLabel = "NAME", description = "Probe only this backend.")
    @Nullable
    String backend;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "A setting of that backend.")
    Map<String, String> settings = new LinkedHashMap<>();

    private final Terminal terminal;

    DoctorCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Map<String, Probe> probes = probe();
        probes.forEach(this::describe);
        describeModels();
        return probes.values().stream().anyMatch(Probe::isUsable) ? Main.COMPLETED : Main.FAILED;
    }

    private Map<String, Probe> probe() {
        if (backend == null) {
            if (!settings.isEmpty()) {
                throw new IllegalArgumentException("--set belongs to one backend. Name it with --backend.");
            }
            return SandboxProviders.probeAll();
        }
        try (SandboxProvider provider = SandboxProviders.load(backend, settings)) {
            return Map.of(backend, provider.probe());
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

    private void describeModels() {
        try {
            List<String> names =
                    Models.configured(terminal).stream().map(Model::name).toList();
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
            terminal.out().printf("  %-12s %s%n", name + ":", UntrustedText.line(value));
        }
    }
}
