package dev.rivumi.cli;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.config.StoreSettings;
import dev.rivumi.run.RunHandle;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "transcript",
        description = "Print a run's model calls, each as one line of JSON.",
        sortOptions = false,
        customSynopsis = "rivumi transcript RUN (--state DIR | --jdbc URL | --config FILE) [--backend NAME]")
final class TranscriptCommand implements Callable<Integer> {
    @Parameters(paramLabel = "RUN", description = "The run's id.")
    String runId = "";

    @Mixin
    HostOptions host = new HostOptions();

    private final Terminal terminal;

    TranscriptCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Configuration configuration =
                host.overrides(List.of()).keepingOnly("backend", "store").bind(terminal.variables());
        if (!configuration.keepsRuns()
                || !configuration
                        .store()
                        .map(StoreSettings::folder)
                        .map(Files::isDirectory)
                        .orElse(true)) {
            throw new IllegalArgumentException("Name the run's store: its folder with --state, or --jdbc or --config.");
        }
        try (Rivumi rivumi = configuration.reader().build()) {
            RunHandle run = rivumi.find(runId)
                    .orElseThrow(() -> new IllegalArgumentException(
                            "The store has no such run. Check the id; ended runs are deleted in time."));
            if (run.transcript(0).isEmpty()) {
                terminal.err().println("The run has no transcript: it called no model, or ran without --transcripts.");
            }
            run.transcript().forEach(entry -> terminal.printJson(entry.toJson()));
            return Main.COMPLETED;
        }
    }
}
