package dev.rivumi.agent.bundled;

import dev.rivumi.agent.json.JsonLines;
import dev.rivumi.agent.loop.AgentTask;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxFile;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Stages the loop in the sandbox and runs it there, in a JVM that gives its token to nobody. */
public final class LoopInSandbox {
    /**
     * The JVM starts without the sandbox's variables, and gets them in a file to pass on to commands. Some, such as
     * JAVA_TOOL_OPTIONS and LD_LIBRARY_PATH, would make it load code from where a command can write.
     * Programs have their full paths, because the PATH may lead into the workspace.
     */
    private static final String LAUNCH =
            "/bin/cat /proc/self/environ >\"$0\" && exec /usr/bin/env -i LC_ALL=C.UTF-8 \"$@\" \"$0\"";

    /** Each closes a way to the JVM's memory, or to a file with some of it. */
    private static final List<String> SECRECY = List.of(
            "-XX:+DisableAttachMechanism",
            "-XX:-UsePerfData",
            "-XX:-HeapDumpOnOutOfMemoryError",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:+SuppressFatalErrorMessage");

    private static final List<String> TUNING = List.of(
            "-Xmx256m",
            "-Xms16m",
            "-XX:+UseSerialGC",
            "-XX:TieredStopAtLevel=1",
            "-XX:CompileThresholdScaling=4",
            "-Dfile.encoding=UTF-8",
            "-Djava.net.preferIPv4Stack=true");

    private static final int MAX_STDERR_BYTES = 16 * 1024;

    private LoopInSandbox() {}

    public static AgentOutcome run(AgentContext context, AgentTask task, String java) {
        String staged = "/tmp/rivumi-agent-" + UUID.randomUUID();
        context.sandbox().write(List.of(SandboxFile.of(staged + ".jar", EmbeddedJar.bytes())));
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", LAUNCH, staged + ".variables", java));
        argv.addAll(SECRECY);
        argv.addAll(TUNING);
        argv.addAll(List.of("-jar", staged + ".jar"));

        try (InputLines input = new InputLines()) {
            LoopConnection loop = new LoopConnection(new ContextSupervisor(context), input);
            JsonLines output = new JsonLines(loop::receive);
            loop.send(task.toJson().with("junk", context.junk()));
            return loop.outcome(context.runInside(Command.of(argv)
                    .withFolder("/")
                    .withStdin(input)
                    .withMaxOutputBytes(MAX_STDERR_BYTES)
                    .withListener((stderr, bytes) -> {
                        if (!stderr) {
                            output.add(bytes);
                        }
                    })));
        }
    }
}
