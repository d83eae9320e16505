package dev.rivumi.cli;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Carries out one run, showing its progress, and cancels it if the user asks to stop. */
final class RunWatcher {
    private static final int MAX_LINE = 400;

    private final Terminal terminal;
    private final long startNanos = System.nanoTime();

    private RunWatcher(Terminal terminal) {
        this.terminal = terminal;
    }

    static RunResult run(Terminal terminal, Runs runs, RunRequest request) {
        // A signal may come while the run is being stored, before there is a handle to cancel.
        CompletableFuture<RunHandle> submitted = new CompletableFuture<>();
        terminal.onStopRequest().accept(() -> {
            terminal.err().println("Cancelling the run and cleaning up.");
            submitted.join().cancel();
        });
        RunWatcher watcher = new RunWatcher(terminal);
        RunHandle handle = runs.submit(request);
        submitted.complete(handle);
        return handle.follow(0, watcher::show);
    }

    private void show(RunEvent event) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        String indent =
                event.type().equals(RunEvent.AGENT_PROGRESS) || event.type().equals(RunEvent.MODEL_CALL) ? "  " : "";
        terminal.err()
                .printf(Locale.ROOT, "%6.1fs  %s%s%n", seconds, indent, UntrustedText.line(event.message(), MAX_LINE));
    }
}
