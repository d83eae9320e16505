package dev.rivumi.runtime.python;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Deadline;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.tools.BundledScripts;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.IOException;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionException;

/** One {@code python3} that runs session.py. A cell shares its process, so nothing that it sends is trusted. */
public final class PythonProcess {
    private static final String DRIVER = BundledScripts.read("python/session.py");
    private static final Duration POLL = Duration.ofMillis(100);
    private static final Duration BETWEEN_INTERRUPTS = Duration.ofSeconds(1);
    private static final int INTERRUPTS = 5;

    private final CellOutput output = new CellOutput();
    private final RunningCommand process;
    private boolean callerInterrupted;
    private volatile boolean spent;

    public PythonProcess(Sandbox sandbox) {
        Command python = Command.of(
                "python3",
                "-uc",
                DRIVER,
                "" + CellReply.MAX_CHARACTERS,
                "" + CellReply.MAX_IMAGES,
                "" + CellReply.MAX_IMAGE_BYTES);
        process = sandbox.start(
                python.withVariable("MPLBACKEND", "Agg").withMaxOutputBytes(0).withListener(output));
        var unused = process.result().whenComplete((result, failure) -> output.end());
    }

    /** Returns whether a cell has reported its end. One that ended between cells is reported by the next. */
    public boolean isSpent() {
        return spent;
    }

    public PythonResult run(String code, Duration timeout) {
        callerInterrupted = Thread.interrupted();
        try {
            PythonResult result = callerInterrupted ? null : runCell(code, timeout);
            if (result == null || callerInterrupted) {
                throw new SandboxException(SandboxException.Kind.INTERRUPTED, "Interrupted while a cell was running.");
            }
            return result;
        } finally {
            if (callerInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public void kill() {
        process.kill();
    }

    private PythonResult runCell(String code, Duration timeout) {
        send(output.newMark() + "," + Base64.getEncoder().encodeToString(code.getBytes(UTF_8)) + "\n");
        boolean inTime = await(timeout);
        boolean over = inTime;
        for (int i = 0; i < INTERRUPTS && !over; i++) {
            process.interrupt();
            over = await(BETWEEN_INTERRUPTS);
        }
        Optional<CellReply> reply = output.takeReply().flatMap(CellReply::parse);
        if (reply.isPresent()) {
            return reply.get().toResult(output.takeText(), !inTime);
        }
        String why = end(over) + " The next cell starts with no variables.";
        return new PythonResult(output.takeText(), Optional.empty(), Optional.of(why), List.of(), !inTime, true);
    }

    /** An interpreter that has stopped reading could hold a long write up for ever, so a thread of its own writes that. */
    private void send(String request) {
        byte[] bytes = request.getBytes(UTF_8);
        Runnable write = () -> {
            try {
                process.stdin().write(bytes);
            } catch (IOException e) {
                process.kill();
            }
        };
        if (bytes.length < 16 << 10) {
            write.run();
        } else {
            SandboxThreads.start("rivumi-python-input", write);
        }
    }

    private boolean await(Duration limit) {
        Deadline deadline = AwakeClock.deadlineAfter(limit);
        try {
            while (!output.awaitOver(POLL)) {
                process.readStdout(Duration.ZERO); // A cell that is awaited is use of the sandbox.
                if (deadline.passed()) {
                    return false;
                }
            }
            return true;
        } catch (InterruptedException e) {
            callerInterrupted = true;
            return false;
        }
    }

    private String end(boolean over) {
        spent = true;
        boolean endedByItself = process.result().isDone();
        process.kill();
        try {
            CommandResult result = process.result().join();
            if (result.outOfMemory()) {
                return "Python passed the sandbox's memory limit, and was killed.";
            }
            if (endedByItself) {
                return "Python ended with status " + result.exitCode() + ".";
            }
            return "Python was killed, because " + (over ? "its reply was broken." : "the cell ignored its interrupt.");
        } catch (CompletionException e) {
            throw e.getCause() instanceof SandboxException failure ? failure : e;
        }
    }
}
