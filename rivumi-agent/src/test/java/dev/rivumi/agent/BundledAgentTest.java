package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.command;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Fault;
import dev.rivumi.testkit.model.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Whole runs, which must go the same way in both placements. */
@ParameterizedClass
@EnumSource(names = {"INSIDE", "BESIDE"})
class BundledAgentTest {
    private static final String TEST = """
            import unittest, calc
            class T(unittest.TestCase):
                def test_add(self): self.assertEqual(calc.add(2, 3), 5)
            """;

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    private final BundledAgent agent;

    BundledAgentTest(Placement placement) {
        agent = Agents.bundled().withPlacement(placement);
    }

    @ParameterizedTest
    @EnumSource
    void fixesATestAndThenItsOwnMistakes(Model.Protocol protocol) {
        host.api = protocol == Model.Protocol.MESSAGES ? Model.Api.ANTHROPIC : Model.Api.OPENAI;
        host.settings = model -> model.withProtocol(protocol);

        RunResult result = host.run(
                agent,
                request -> request.file("calc.py", "def add(a, b):\n    return a - b\n")
                        .file("test_calc.py", TEST)
                        .allow("calc.py", "NEWS")
                        .check("git", "diff", "--check")
                        .check("python3", "-m", "unittest", "discover"),
                replace("calc.py", "a - b", "a * b").andToolCall("write_file", file("NEWS", "Fixed. \n")),
                Reply.text("Too early."),
                replace("calc.py", "a * b", "a + b").andToolCall("write_file", file("NEWS", "Fixed.\n")),
                Reply.text("Fixed «add» 🎉"));

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.answer()).isEqualTo("Fixed «add» 🎉");
        assertThat(result.changedFiles()).containsExactly("NEWS", "calc.py");
        assertThat(host.model.requests().get(0).body()).contains("Do not change the existing tests.");
        assertThat(host.model.requests().get(2).body()).contains("6 != 5", "NEWS:1: trailing whitespace");
        assertThat(host.model.requests().get(0).path().endsWith("/responses"))
                .isEqualTo(protocol == Model.Protocol.RESPONSES);
        assertThat(host.progress).startsWith("step 1 of 30", "replace_text calc.py", "write_file NEWS");
    }

    @Test
    void keepsCrLfAndIsNotToldThatItIsAFault() {
        RunResult result = host.run(
                agent,
                request -> request.file("a", "1\r\n")
                        .file("b", "1\r\nsame\r\n")
                        .allow("**")
                        .check("git", "diff", "--check"),
                replace("a", "1", "2").andToolCall("write_file", file("b", "2\nsame\n")),
                DONE,
                Reply.text("Asked again."));

        assertThat(result.reason()).as(result.message()).contains(RunReason.VERIFIED);
        assertThat(result.answer()).isEqualTo("Done.");
        assertThat(result.patch()).endsWith("-1\r\n+2\r\n same\r\n");
    }

    @Test
    void reportsProgressWhileItWorks() {
        RunResult result = host.run(agent, command("true"), Reply.from(request -> {
            await().atMost(Duration.ofMinutes(1)).until(() -> host.progress.contains("run_command true"));
            return DONE;
        }));

        assertThat(result.answer()).isEqualTo("Done.");
    }

    @Test
    void stopsWaitingForTheModelWhenCancelled() throws Exception {
        host.model.enqueue(DONE.withFault(Fault.stall(Fault.Point.BEFORE_HEADERS)));
        CountDownLatch returned = new CountDownLatch(1);
        Agent watched = AgentFixture.around(agent, run -> {
            try {
                return agent.run(run);
            } finally {
                returned.countDown();
            }
        });
        try (Rivumi rivumi = host.builder(watched).build()) {
            RunHandle run = rivumi.submit(rivumi.request("Wait.").file("a", "").build());
            host.model.awaitRequests(1, Duration.ofMinutes(1));

            run.cancel();

            assertThat(returned.await(1, TimeUnit.MINUTES)).isTrue();
            assertThat(host.model.requestCount()).isOne();
        }
    }

    @Test
    void endsAsBudgetExhaustedIfTheModelNeverAnswers() {
        host.model.otherwise(command("echo more >>note.txt"));

        RunResult result = host.run(agent, request -> request.allow("**").maxSteps(2));

        assertThat(result.reason()).contains(RunReason.BUDGET_EXHAUSTED);
        assertThat(host.model.requestCount()).isEqualTo(4);
        assertThat(result.patch()).endsWith(" old\n+more\n+more\n");
    }

    @Test
    void survivesAHiccupButNotARefusedKey() {
        assertThat(host.run(agent, Reply.error(503, "Busy"), DONE).reason()).contains(RunReason.UNCHECKED);

        assertThat(host.run(agent, Reply.error(401, "Bad key")).reason()).contains(RunReason.MODEL_FAILED);
        assertThat(host.model.requestCount()).isEqualTo(3);
    }

    @Test
    void aRefusalEndsTheRunAtOnce() {
        RunResult result = host.run(agent, replace("note.txt", "old", "half").withRefusal(), DONE);

        assertThat(result.reason()).contains(RunReason.MODEL_FAILED);
        assertThat(result.message()).contains("refused");
        assertThat(result.changedFiles()).isEmpty();
        assertThat(host.model.requestCount()).isOne();
    }

    @Test
    void saysOfJustTheFilesThatWillBeDroppedThatTheyAre() {
        Calls calls = new Calls();
        for (String dropped : List.of("out/a", "src/new.log", "src/__pycache__/x")) {
            calls.add("write_file", file(dropped, "x")).gives(text -> text.contains("will not be kept"));
        }
        for (String kept : List.of("src/a", "src/given.log", "out/named")) {
            calls.add("write_file", file(kept, "x")).gives(text -> text.endsWith(kept + "."));
        }

        RunResult result = host.run(
                agent,
                request -> request.file(".gitignore", "out/\n")
                        .file("src/.gitignore", "*.log\n")
                        .file("src/given.log", "")
                        .allow("**", "out/named"),
                calls.reply,
                DONE,
                DONE);

        calls.verify(host.toolResults());
        assertThat(result.changedFiles()).containsExactly("out/named", "src/a", "src/given.log");
    }

    @Test
    void toolsBehaveAlike() {
        Calls calls = new Calls();
        calls.run("mkfifo pipe; ln -s src here; mkdir -p node_modules/x; echo needle >node_modules/x/y")
                .gives(text -> text.isEqualTo("Exit code 0."));
        calls.add("list_files", Map.of())
                .gives(text -> text.contains("here@\n", "src/\n", "src/日本 語.txt", "node_modules/")
                        .doesNotContain("node_modules/x"));
        calls.add("list_files", Map.of("path", "here")).gives(text -> text.contains("follow no link"));
        calls.add("list_files", Map.of("path", "nowhere")).gives(text -> text.contains("does not exist"));
        calls.add("search_files", Map.of("pattern", "needle")).gives(text -> text.isEqualTo("src/日本 語.txt:2:a needle"));
        calls.add("search_files", Map.of("pattern", "old", "path", "./note.txt"))
                .gives(text -> text.isEqualTo("note.txt:1:old"));
        calls.add("read_file", Map.of("path", "/workspace/src/日本 語.txt", "offset", "2", "limit", 1))
                .gives(text -> text.isEqualTo("2\ta needle\n[The file has 3 lines. Continue with offset 3.]"));
        calls.read("src/long.txt").gives(text -> text.hasSizeLessThan(25_000).contains("Continue with offset"));
        calls.read("src/data.bin").gives(text -> text.contains("not UTF-8 text"));
        calls.read("missing/file").gives(text -> text.contains("does not exist"));
        calls.read("pipe").gives(text -> text.contains("not a regular file"));
        calls.read("src").gives(text -> text.contains("not a regular file"));
        calls.read("here/long.txt").gives(text -> text.contains("follow no link"));
        calls.read("../etc/passwd").gives(text -> text.contains("outside /workspace"));
        calls.add("write_file", file("note.txt", "x")).gives(text -> text.contains("not among the paths"));
        calls.add("write_file", file("src/new/deep/é.txt", "é\n")).gives(text -> text.startsWith("Wrote 3 bytes"));
        calls.add("write_file", file("src/new", "x")).gives(text -> text.contains("not a regular file"));
        calls.replace("src/run.sh", "echo", "x").gives(text -> text.contains("occurs 2 times"));
        calls.replace("src/run.sh", "absent", "x").gives(text -> text.contains("is not in src/run.sh"));
        calls.replace("src/run.sh", "echo b", "echo c").gives(text -> text.startsWith("Replaced 1"));
        calls.replace("src/dos.txt", "a\nb", "a\nand\nb").gives(text -> text.startsWith("Replaced 1"));
        calls.run("src/run.sh; echo é >&2; cat; exit 3")
                .gives(text -> text.startsWith("Exit code 3.").contains("a\nc", "é"));
        calls.add("run_command", Map.of("command", "setsid sleep 301 & sleep 302", "timeout_seconds", 1))
                .gives(text -> text.startsWith("Killed at its time limit of 1 s."));
        calls.run("echo {a,b}; false &>/dev/null && echo passed").gives(text -> text.isEqualTo("Exit code 1.\na b"));
        calls.add("search_files", Map.of("pattern", "^a ne+dle$", "glob", "*.txt"))
                .gives(text -> text.hasLineCount(1).contains(":2:"));
        calls.run("sleep 303 & echo ok").gives(text -> text.isEqualTo("Exit code 0.\nok"));
        calls.run("cat /proc/[0-9]*/comm").gives(text -> text.contains("cat").doesNotContain("sleep"));

        RunResult result = host.run(
                agent,
                request -> request.file("src/日本 語.txt", "one\na needle\nthree")
                        .file("src/long.txt", "line\n".repeat(20_000))
                        .file("src/dos.txt", "\uFEFFa\r\nb\r\n")
                        .file(SourceFile.binary("src/data.bin", new byte[] {-1, 0, 1}))
                        .file(SourceFile.text("src/run.sh", "#!/bin/sh\necho a\necho b\n")
                                .withExecutable(true))
                        .allow("src/**"),
                calls.reply,
                DONE,
                DONE);

        assertThat(result.reason()).as(result.message()).contains(RunReason.UNCHECKED);
        calls.verify(host.toolResults());
        assertThat(result.changedFiles()).containsExactly("src/dos.txt", "src/new/deep/é.txt", "src/run.sh");
        assertThat(UTF_8.decode(result.changes().files().get(0).content()).toString())
                .isEqualTo("\uFEFFa\r\nand\r\nb\r\n");
        assertThat(result.patch()).doesNotContain("old mode");
    }

    private static Map<String, String> file(String path, String content) {
        return Map.of("path", path, "content", content);
    }

    private static Reply replace(String path, String from, String to) {
        return Reply.toolCall("replace_text", Map.of("path", path, "old_text", from, "new_text", to));
    }

    /** Many tool calls in one reply, each with what it should give. */
    private static final class Calls {
        private final List<Consumer<AbstractStringAssert<?>>> expected = new ArrayList<>();
        private Reply reply = Reply.text("Trying everything.");

        Calls add(String tool, Map<String, ?> arguments) {
            reply = reply.andToolCall(tool, arguments);
            return this;
        }

        Calls run(String command) {
            return add("run_command", Map.of("command", command));
        }

        Calls read(String path) {
            return add("read_file", Map.of("path", path));
        }

        Calls replace(String path, String from, String to) {
            return add("replace_text", Map.of("path", path, "old_text", from, "new_text", to));
        }

        void gives(Consumer<AbstractStringAssert<?>> expectation) {
            expected.add(expectation);
        }

        void verify(List<String> results) {
            assertThat(results).hasSameSizeAs(expected);
            SoftAssertions.assertSoftly(softly -> {
                for (int i = 0; i < results.size(); i++) {
                    expected.get(i).accept(softly.assertThat(results.get(i)).as("call " + i));
                }
            });
        }
    }
}
