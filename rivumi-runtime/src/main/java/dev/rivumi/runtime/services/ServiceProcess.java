package dev.rivumi.runtime.services;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.Service;
import dev.rivumi.runtime.setup.SetupFailure;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One service in one sandbox. Not thread-safe. */
final class ServiceProcess {
    private static final String FOLDERS = "/tmp/.rivumi-services/";
    private static final int OUTPUT_BYTES = 64 << 10;
    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(50);

    private final Service service;
    private final Sandbox sandbox;
    private int folders;
    /** The folder in which it last became ready. After a failure it starts over in a new one. */
    private @Nullable String goodFolder;

    private @Nullable RunningCommand ready;

    ServiceProcess(Service service, Sandbox sandbox) {
        this.service = service;
        this.sandbox = sandbox;
    }

    /** Starts it unless it is running, and returns once it is ready. */
    void ensureReady() {
        if (ready != null && !ready.result().isDone()) {
            return;
        }
        Deadline deadline = AwakeClock.deadlineAfter(service.timeout());
        String folder = goodFolder != null ? goodFolder : prepareFolder(deadline);
        goodFolder = null;
        RunningCommand started = sandbox.start(command(service.command(), folder));
        try {
            awaitReady(started, folder, deadline);
            ready = started;
            goodFolder = folder;
        } catch (RuntimeException e) {
            try (started) {
                throw e;
            }
        }
    }

    /** The result of a command that was killed may come a moment after it is gone. */
    void noteKilled() {
        ready = null;
    }

    private String prepareFolder(Deadline deadline) {
        String folder = FOLDERS + service.name() + "/" + ++folders;
        prepare(List.of("mkdir", "-p", folder), "/", deadline);
        if (!service.preparation().isEmpty()) {
            prepare(service.preparation(), folder, deadline);
        }
        return folder;
    }

    private void prepare(List<String> argv, String in, Deadline deadline) {
        CommandResult ran = sandbox.run(command(argv, in).withTimeout(deadline.remaining()));
        if (!ran.succeeded()) {
            throw failure("could not be prepared: '" + String.join(" ", argv) + "' " + ending(ran), ran);
        }
    }

    private void awaitReady(RunningCommand started, String folder, Deadline deadline) {
        while (true) {
            CommandResult check =
                    sandbox.run(command(service.readinessCheck(), folder).withTimeout(deadline.remaining()));
            if (check.succeeded() && !started.result().isDone()) {
                return;
            }
            if (AwakeClock.deadlineAfter(BETWEEN_CHECKS).await(started.result())) {
                CommandResult ended = resultOf(started);
                throw failure(ending(ended) + " A service must stay in the foreground.", ended);
            }
            if (deadline.passed()) {
                started.kill();
                throw failure(
                        "was not ready after " + service.timeout().toSeconds() + " s. Mend its readiness check '"
                                + String.join(" ", service.readinessCheck()) + "', or raise Service.withTimeout.",
                        resultOf(started));
            }
        }
    }

    private static CommandResult resultOf(RunningCommand ended) {
        try {
            return ended.result().join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof SandboxException cause ? cause : e;
        }
    }

    private static String ending(CommandResult ran) {
        if (ran.timedOut()) {
            return "ran out of time. Raise Service.withTimeout.";
        }
        return ran.outOfMemory()
                ? "passed the memory limit. Raise memoryBytes in the environment."
                : "exited with code " + ran.exitCode() + ".";
    }

    private SandboxException failure(String what, CommandResult ran) {
        return SetupFailure.saying("The service '" + service.name() + "' " + what, ran);
    }

    private static Command command(List<String> argv, String in) {
        return Command.of(argv).withFolder(in).withMaxOutputBytes(OUTPUT_BYTES);
    }
}
