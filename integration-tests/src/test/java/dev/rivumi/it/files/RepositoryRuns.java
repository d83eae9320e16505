package dev.rivumi.it.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Whole runs on real repositories in local sandboxes. The agent is a shell that takes the instruction as its script. */
final class RepositoryRuns {
    /** Makes a project large enough that the local backend mounts it, where it would copy a small one. */
    static final String MANY_FILES = "mkdir many; for i in $(seq 100); do echo $i >many/$i; done\n";

    static final String COMMIT_ALL = "\ngit init -q; git add --all; git commit -qm first";

    private RepositoryRuns() {}

    static Rivumi host(Environment.Builder environment) {
        return Rivumi.builder()
                .model(Model.openAi("made-up-key", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                .environment(environment.build())
                .agent(Agent.command("sh", "-c", "sh -e \"$RIVUMI_TASK_FILE\""))
                .build();
    }

    /** Runs a script of the test's on the host, with git cut off from this machine's settings. */
    static String shell(Path folder, String script) throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(List.of("sh", "-ec", script))
                .directory(folder.toFile())
                .redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment()
                .putAll(Map.of(
                        "GIT_CONFIG_NOSYSTEM", "1",
                        "GIT_AUTHOR_NAME", "Test",
                        "GIT_COMMITTER_NAME", "Test",
                        "EMAIL", "test@example.com"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", script, output).isZero();
        return output.strip();
    }

    static void assertEnded(RunResult result, RunReason reason) {
        assertThat(result.reason())
                .as(() -> result.message() + " " + result.agent().map(agent -> agent.stdout() + agent.stderr()))
                .contains(reason);
    }
}
