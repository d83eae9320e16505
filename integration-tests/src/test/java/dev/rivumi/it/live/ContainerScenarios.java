package dev.rivumi.it.live;

import static org.assertj.core.api.Assertions.assertThat;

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
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;

/** Whole runs and conversations that must go alike on each backend which has images and is sent its files as a stream. */
public record ContainerScenarios(Supplier<Rivumi.Builder> hosts) {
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
