package dev.rivumi.it.projects;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Route;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Hosts on the real local backend, and a private repository that serves a folder of the test's. */
abstract class ProjectFixture {
    static final Duration PATIENCE = Duration.ofMinutes(5);

    @AutoClose
    final ScriptedModel model = ScriptedModel.start().otherwise(Reply.text("Hello."));

    @TempDir
    Path served;

    @AutoClose
    PrivateRepository repository;

    @BeforeEach
    void startRepository() throws IOException {
        repository = new PrivateRepository(served);
    }

    Rivumi.Builder host(Agent agent, Environment.Builder environment) {
        return Rivumi.builder()
                .model(Model.openAi("made-up-key", "m")
                        .withBaseUrl(model.baseUrl().toString()))
                .agent(agent)
                .environment(environment.build());
    }

    Path publish(String path, String text) throws IOException {
        Path file = served.resolve(path);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    void publishWheel(String index, String name, int version) throws Exception {
        String stem = name + "-" + version;
        String wheel = stem + "-py3-none-any.whl";
        String info = stem + "/" + stem + ".dist-info/";
        publish(stem + "/" + name + ".py", "TEXT = 'hello from the wheel'\n");
        publish(info + "METADATA", "Metadata-Version: 2.1\nName: " + name + "\nVersion: " + version + "\n");
        publish(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        publish(info + "RECORD", "");
        publish(index + "/" + name + "/index.html", "<!DOCTYPE html><a href=\"../../" + wheel + "\">1</a>");
        onHost("cd " + stem + "; python3 -m zipfile -c ../" + wheel + " *");
    }

    Egress routeTo(Route route) {
        return Egress.none().withRoute(repository.authenticated(route));
    }

    /** Runs a script of the test's on the host, in the served folder. */
    void onHost(String script) throws Exception {
        Process process = new ProcessBuilder("sh", "-ec", script)
                .directory(served.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    static String[] sh(String script) {
        return new String[] {"sh", "-ec", script};
    }

    static String output(Sandbox sandbox, String script) {
        CommandResult result = sandbox.run(Command.of(sh(script)));
        assertThat(result.exitCode())
                .as(result.stdout().text() + result.stderr().text())
                .isZero();
        return result.stdout().text();
    }

    static void assertEnded(RunResult result, RunReason reason) {
        assertThat(result.reason())
                .as(() -> result.message() + " " + result.agent().map(agent -> agent.stdout() + agent.stderr()) + " "
                        + result.checks().stream().map(CheckResult::output).toList())
                .contains(reason);
    }

    static ConditionFactory await() {
        return Awaitility.await().atMost(PATIENCE).pollInterval(Duration.ofMillis(20));
    }
}
