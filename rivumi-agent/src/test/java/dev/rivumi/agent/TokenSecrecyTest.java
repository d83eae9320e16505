package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.around;
import static dev.rivumi.agent.AgentFixture.command;
import static dev.rivumi.agent.AgentFixture.preparing;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.bundled.SandboxJava;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.model.Reply;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Code that the bundled agent runs cannot get its token. Each probe also runs against {@link CarelessAgent}. */
class TokenSecrecyTest {
    private static final List<String> WAYS = List.of(
            "files",
            "own_variables",
            "its_variables",
            "its_arguments",
            "its_descriptors",
            "its_memory",
            "its_classes",
            "its_port",
            "attach");
    private static final String PROBE =
            "python3 /tmp/probe.py $(grep -slx java /proc/[0-9]*/comm | cut -d/ -f3) " + String.join(" ", WAYS);
    private static final Agent INSIDE = Agents.bundled().withPlacement(Placement.INSIDE);

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    @Test
    void everyProbeFindsTheTokenOfACarelessAgent() {
        RunResult result = host.run(around(INSIDE, run -> careless(run, PROBE)));

        assertThat(result.answer().lines())
                .as(result.toJson())
                .containsAll(WAYS.stream().map(way -> way + " open").toList());
    }

    /** The sandbox's own filter denies ptrace to the careless agent too, so this control runs outside. */
    @Test
    void thePtraceProbeWorksUnconfined() throws Exception {
        Process probe = new ProcessBuilder(
                        "sh",
                        "-c",
                        "exec 3<&0; cat <&3 >/dev/null & exec python3 -c \"$0\" $! ptrace",
                        new String(resource("probe.py"), UTF_8))
                .start();

        try (OutputStream keepsTheChildAlive = probe.getOutputStream()) {
            assertThat(probe.inputReader().readLine()).isEqualTo("ptrace open");
        }
    }

    @Test
    void noProbeFindsTheTokenOfTheBundledAgent() {
        host.run(around(INSIDE, run -> INSIDE.run(withProbe(run))), command(PROBE + " ptrace"), DONE);

        assertThat(host.toolResults().get(0).lines())
                .containsAll(WAYS.stream().map(way -> way + " closed").toList())
                .contains("ptrace closed");
    }

    @Test
    void theFileToolsFollowNoLinkIntoTheAgentsOwnProcess() {
        Reply viaLinks = command("ln -s /proc/self self; ln -s /proc/self/maps maps; ln -s /proc/self/comm comm")
                .andToolCall("run_command", Map.of("command", "grep -c stack self/maps maps"))
                .andToolCall("read_file", Map.of("path", "maps"))
                .andToolCall("read_file", Map.of("path", "self/mem"))
                .andToolCall("read_file", Map.of("path", "self/maps"))
                .andToolCall("list_files", Map.of("path", "self/fd"))
                .andToolCall("search_files", Map.of("pattern", "stack", "path", "self"))
                .andToolCall("write_file", Map.of("path", "comm", "content", "x"))
                .andToolCall("write_file", Map.of("path", "self/comm", "content", "x"))
                .andToolCall("search_files", Map.of("pattern", "stack"))
                .andToolCall("read_file", Map.of("path", "/proc/self/maps"));

        host.run(INSIDE, viaLinks, DONE);

        List<String> results = host.toolResults();
        assertThat(results.get(1)).as("the control, which follows links").endsWith("self/maps:1\nmaps:1");
        assertThat(results.subList(2, 9)).allSatisfy(text -> assertThat(text).contains("follow no link"));
        assertThat(results.get(9)).isEqualTo("No matches.");
        assertThat(results.get(10)).contains("outside /workspace");
    }

    @Test
    void theSandboxsJavaOptionsReachCommandsButNotTheAgent() {
        String options = "-Xrs -XX:+HeapDumpAfterFullGC -XX:HeapDumpPath=/tmp -Xlog:gc:file=/tmp/obeyed.log";
        String look = "echo \"$JAVA_TOOL_OPTIONS\"; ls -a /tmp";
        Agent control = run -> careless(run, look);

        RunResult careless = host.run(withOptions(options, control));
        host.run(withOptions(options, INSIDE), command(look), DONE);

        assertThat(careless.answer()).contains("\nobeyed.log", ".java_pid");
        assertThat(host.toolResults().get(0)).contains(options).doesNotContain("\nobeyed.log", ".java_pid", "hsperf");
    }

    @Test
    void aCrashLeavesNoDump() {
        AtomicReference<String> left = new AtomicReference<>();
        Command list = Command.of("find", "/tmp", "/workspace", "/home", "-name", "hs_err*", "-o", "-name", "core*");

        RunResult careless = host.run(around(INSIDE, run -> {
            careless(run, "kill -SEGV $PPID; while kill -0 $PPID; do sleep 0.1; done");
            return AgentOutcome.answered(run.sandbox().run(list).stdout().text());
        }));
        RunResult bundled = host.run(
                around(INSIDE, run -> {
                    AgentOutcome outcome = INSIDE.run(run);
                    left.set(run.sandbox().run(list).stdout().text());
                    return outcome;
                }),
                Reply.from(request -> {
                    crashTheAgent();
                    return command("sleep 200");
                }));

        assertThat(careless.answer()).contains("hs_err");
        assertThat(bundled.agent().orElseThrow().exitCode()).isNotZero();
        assertThat(left).hasValue("");
    }

    /** From the host, since the agent's commands may not signal it. */
    private static void crashTheAgent() {
        ProcessHandle jvm = ProcessHandle.current()
                .descendants()
                .filter(process -> process.info().commandLine().orElse("").matches("\\S*/java .*rivumi-agent-.*"))
                .findAny()
                .orElseThrow();
        try {
            new ProcessBuilder("sh", "-c", "kill -SEGV " + jvm.pid())
                    .start()
                    .onExit()
                    .join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Agent withOptions(String options, Agent agent) {
        return preparing(
                setup -> {
                    INSIDE.prepare(setup);
                    setup.sandbox().variable("JAVA_TOOL_OPTIONS", options);
                },
                agent);
    }

    private static AgentOutcome careless(AgentContext run, String command) throws IOException {
        withProbe(run)
                .sandbox()
                .write(List.of(
                        SandboxFile.of("/tmp/dev/rivumi/agent/CarelessAgent.class", resource("CarelessAgent.class"))));
        String start = "export TOKEN=$(cat \"$RIVUMI_TOKEN_FILE\"); exec \"$0\" -Xmx32m -XX:+UseSerialGC"
                + " -XX:-CreateCoredumpOnCrash -cp /tmp dev.rivumi.agent.CarelessAgent \"$1\" \"$TOKEN\"";
        return AgentOutcome.of(run.runInside(
                Command.of("sh", "-c", start, SandboxJava.in(run.sandbox()).launcher(), command)));
    }

    private static AgentContext withProbe(AgentContext run) throws IOException {
        run.sandbox().write(List.of(SandboxFile.of("/tmp/probe.py", resource("probe.py"))));
        return run;
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = TokenSecrecyTest.class.getResourceAsStream(name)) {
            return in.readAllBytes();
        }
    }
}
