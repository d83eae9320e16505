package dev.rivumi.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.PythonSession;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.runtime.Setup;
import dev.rivumi.runtime.Snapshot;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;

/** Whole runs and conversations that must go alike on every backend that is sent its files as a stream. */
public record BackendScenarios(Supplier<Rivumi.Builder> hosts) {
    public static final String FIXED_SUM = "def add(a, b):\n    return a + b\n";

    /** Writes the model's reply to the source file, and prints all that it was given. */
    public static final String AGENT_INSIDE = """
            import json, os, urllib.request
            token = open(os.environ['RIVUMI_TOKEN_FILE']).read()
            body = {'model': os.environ['RIVUMI_MODEL'], 'messages': [{'role': 'user', 'content': 'Fix it.'}]}
            reply = json.load(urllib.request.urlopen(urllib.request.Request(
                os.environ['RIVUMI_GATEWAY_URL'] + '/chat/completions', json.dumps(body).encode(),
                {'Authorization': 'Bearer ' + token, 'Content-Type': 'application/json'})))
            open('src/calc.py', 'w').write(reply['choices'][0]['message']['content'])
            print(dict(os.environ), token in str(os.environ), sorted(os.listdir('/run/rivumi')))
            print(json.dumps(dict(os.environ)).encode().hex(), token.encode().hex())
            """;

    /** Scripts the bundled agent to run a command, and then to fix the sum. */
    public static void fixSumAfter(String command, ScriptedModel model) {
        model.enqueue(
                        Reply.toolCall("run_command", Map.of("command", command)),
                        Reply.toolCall(
                                "replace_text",
                                Map.of("path", "src/calc.py", "old_text", "a - b", "new_text", "a + b")))
                .otherwise(Reply.text("Fixed the sign."));
    }

    public static RunResult runOnBrokenSum(Rivumi.Builder host) {
        return runOnBrokenSum(host, "python3", "-m", "pytest", "-q");
    }

    public static RunResult runOnBrokenSum(Rivumi.Builder host, String... tests) {
        try (Rivumi rivumi = host.build()) {
            return rivumi.run(rivumi.request("Make the tests pass.")
                    .file("src/calc.py", FIXED_SUM.replace('+', '-'))
                    .file("test_calc.py", """
                            import unittest
                            from src.calc import add

                            class Add(unittest.TestCase):
                                def test(self):
                                    self.assertEqual(3, add(1, 2))
                            """)
                    .allow("src/**")
                    .check("git", "diff", "--check")
                    .check(tests)
                    .build());
        }
    }

    public static void assertSumFixed(RunResult result) {
        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(result.patch()).contains("-    return a - b\n+    return a + b\n");
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
    }

    public void anAgentThatPassesTheMemoryLimitEndsAsOutOfMemory() {
        SandboxSpec small = SandboxSpec.builder().memoryBytes(128 << 20).build();

        RunResult result = runOnBrokenSum(hosts.get()
                .environment(Environment.builder().sandbox(small).build())
                .agent(Agent.command("python3", "-c", "b'x' * (512 << 20)")));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.OUT_OF_MEMORY);
    }

    /** The environment's set-up must write "installed" to {@code library}, and nine million bytes to {@code ~/large}. */
    public void aSetUpReachesTheAgentAndTheChecksAndASnapshotUndoesAnEdit(Environment.Builder environment) {
        String[] look = {"sh", "-ec", "cat library; wc -c <~/large"};
        Agent agent = context -> {
            try (Snapshot snapshot = Snapshot.of(context.sandbox())) {
                context.sandbox().write(List.of(SandboxFile.of("library", "spoilt")));
                snapshot.restore(context.sandbox());
            }
            return AgentOutcome.of(context.sandbox().run(Command.of(look)));
        };
        try (Rivumi rivumi = hosts.get()
                .environment(environment.allowCheck(look).build())
                .agent(agent)
                .build()) {
            RunResult result = rivumi.run(
                    rivumi.request("Look.").file("a", "a").check(look).build());

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
            assertThat(List.of(result.answer(), result.checks().get(0).output().strip()))
                    .containsOnly("installed\n9000000");
        }
    }

    /** The edit keeps the file's size and time, so only its bytes can show it. */
    public void aTreeGoesInAndItsChangesComeOut(Path project) throws IOException {
        for (int i = 0; i < 1000; i++) {
            Files.writeString(
                    Files.createDirectories(project.resolve("d" + i % 10)).resolve("f" + i), "file " + i + "\n");
        }
        byte[] large = new byte[5 << 20];
        new Random(1).nextBytes(large);
        Files.write(project.resolve("large"), large);
        Files.createSymbolicLink(project.resolve("link"), Path.of("d1/f1"));
        Path check =
                Files.writeString(project.resolve("check"), "#!/bin/sh\ncat link moved; ls d2 | wc -l; wc -c <large\n");
        Files.setPosixFilePermissions(check, PosixFilePermissions.fromString("rwxr-xr-x"));
        String edit = "cp -p d1/f1 /tmp/old; echo 'FILE 1' >d1/f1; touch -r /tmp/old d1/f1; mv d2/f2 moved";

        try (Rivumi rivumi = hosts.get()
                .agent(Agent.command("sh", "-ec", edit))
                .environment(Environment.builder().allowCheck("./check").build())
                .build()) {
            RunResult result = rivumi.run(rivumi.request("Edit.")
                    .directory(project)
                    .allow("**")
                    .check("./check")
                    .build());

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
            assertThat(result.changedFiles()).containsExactlyInAnyOrder("d1/f1", "d2/f2", "moved");
            assertThat(result.checks().get(0).output()).isEqualTo("FILE 1\nfile 2\n99\n5242880\n");
        }
    }

    public void aConversationOutlivesItsHost(Path state) {
        SandboxOptions chat = SandboxOptions.defaults().withKey("chat");
        try (Rivumi first = hosts.get().stateFolder(state).build();
                ManagedSandbox sandbox = first.openSandbox(chat);
                PythonSession python = PythonSession.in(sandbox)) {
            python.run("x = 41");
            assertThat(python.run("x + 1").value()).contains("42");
            sandbox.run(Command.of("sh", "-c", "echo workspace >note; echo home >~/note"));
        }
        try (Rivumi second = hosts.get().stateFolder(state).build();
                ManagedSandbox sandbox = second.openSandbox(chat)) {
            assertThat(sandbox.run(Command.of("sh", "-c", "cat note ~/note"))
                            .stdout()
                            .text())
                    .isEqualTo("workspace\nhome\n");
        }
    }

    /** The agent has the tag moved to an image without a shell, in which the check would fail. */
    public void aTagThatMovesDuringARunChangesNothing(String tag, Runnable moveTag) {
        String[] check = {"sh", "-c", "cat installed"};
        Environment environment = Environment.builder()
                .sandbox(SandboxSpec.builder().image(tag).build())
                .setup(Setup.of("sh", "-c", "echo tool >installed"))
                .allowCheck(check)
                .build();
        Agent agent = context -> {
            moveTag.run();
            context.sandbox().run(Command.of("sh", "-c", "echo b >a"));
            return AgentOutcome.answered(context.sandbox().imageDigest().orElseThrow());
        };
        try (Rivumi rivumi = hosts.get().environment(environment).agent(agent).build()) {
            RunResult result = rivumi.run(rivumi.request("Edit.")
                    .file("a", "a\n")
                    .allow("a")
                    .check(check)
                    .build());

            assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
            assertThat(result.imageDigest()).contains(result.answer());
        }
    }

    /** Runs a program of the engine's or the node's. */
    public static void run(String... argv) {
        try {
            Process process = new ProcessBuilder(argv).redirectErrorStream(true).start();
            List<String> output = process.inputReader().lines().toList();
            assertThat(process.waitFor()).as("%s", output).isZero();
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
