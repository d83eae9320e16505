package dev.rivumi.cli;

import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.Runs;
import dev.rivumi.run.UntrustedText;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Carries out one run, showing its progress, and cancels it if the user asks to stop. */
final class RunWatcher {
    private static final int MAX_LINE = 400;

    /** Longer than a temporary store waits before it ends such a run by itself. */
    private static final long BROKEN_HOST_SECONDS = 50;

    private final Terminal terminal;
    private final long startNanos = System.nanoTime();
    private volatile boolean ended;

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
        watcher.cancelIfStranded(runs, handle);
        try {
            return handle.follow(0, watcher::show);
        } finally {
            watcher.ended = true;
        }
    }

    /** A named store keeps a run queued for as long as its host is broken, but somebody is waiting for this one. */
    private void cancelIfStranded(Runs runs, RunHandle handle) {
        CompletableFuture.delayedExecutor(BROKEN_HOST_SECONDS, TimeUnit.SECONDS).execute(() -> {
            if (ended) {
                return;
            }
            cancelIfStranded(runs, handle);
            try {
                Optional<String> cause = runs.health().cause();
                if (cause.isPresent() && handle.current().status() == RunStatus.QUEUED) {
                    terminal.err().println("Cancelling the run, which this host cannot start. " + cause.get());
                    handle.cancel();
                }
            } catch (RequestRefusedException e) {
                terminal.err().println(e.getMessage());
            }
        });
    }

    private void show(RunEvent event) {
        double seconds = (System.nanoTime() - startNanos) / 1e9;
        String indent =
                event.type().equals(RunEvent.AGENT_PROGRESS) || event.type().equals(RunEvent.MODEL_CALL) ? "  " : "";
        boolean agentsOwn = event.type().equals(RunEvent.AGENT_PROGRESS);
        String message = agentsOwn ? event.message() : terminal.remedies().reword(event.message());
        terminal.err().printf(Locale.ROOT, "%6.1fs  %s%s%n", seconds, indent, UntrustedText.line(message, MAX_LINE));
    }
}
