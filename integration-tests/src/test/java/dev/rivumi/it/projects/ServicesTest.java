package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Service;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ServicesTest extends ProjectFixture {
    @Test
    @Tag("postgres")
    void postgresRunsBesideTheAgentAndAfreshBesideTheChecks() throws IOException {
        String bin = postgresPrograms();
        // snippet postgres
        Service postgres = Service.of("postgres", bin + "/postgres", "-D", "data", "-k", "/tmp", "-F")
                .withPreparation(bin + "/initdb", "-D", "data", "-U", "postgres", "--no-sync")
                .withReadinessCheck(bin + "/pg_isready");
        SandboxSpec spec = SandboxSpec.builder()
                .variable("PGHOST", "localhost")
                .variable("PGUSER", "postgres")
                .build();
        Environment.Builder environment = Environment.builder().sandbox(spec).service(postgres);
        // end snippet
        String psql = bin + "/psql -qAt -v ON_ERROR_STOP=1 ";
        String[] check = sh(psql + "-f schema.sql -c 'SELECT price FROM orders'");
        Agent agent = context -> {
            Sandbox sandbox = context.sandbox();
            output(sandbox, psql + "-c 'CREATE TABLE orders AS SELECT 7 AS id'");
            sandbox.killAll();
            assertThat(output(sandbox, psql + "-c 'TABLE orders'")).isEqualTo("7\n");
            output(sandbox, "echo 'CREATE TABLE orders (price int);' >schema.sql");
            return AgentOutcome.answered("done");
        };

        try (Rivumi rivumi = host(agent, environment.allowCheck(check)).build()) {
            RunResult result = rivumi.run(rivumi.request("Add the price.")
                    .file("schema.sql", "CREATE TABLE orders (id int);\n")
                    .allow("**")
                    .check(check)
                    .build());

            assertEnded(result, RunReason.VERIFIED);
            assertThat(result.changedFiles()).containsExactly("schema.sql");
            assertThat(result.droppedFiles()).isEmpty();
            assertThat(output(rivumi.openSandbox(), psql + "-c 'SELECT 1'")).isEqualTo("1\n");
        }
    }

    @Test
    void theBaselineHasItsServicesToo() {
        Service marker =
                Service.of("marker", sh("touch /tmp/up; exec sleep 600")).withReadinessCheck("test", "-e", "/tmp/up");
        String[] check = sh("test -e /tmp/up");

        try (Rivumi rivumi = host(
                        Agent.command("true"),
                        Environment.builder().service(marker).allowCheck(check))
                .build()) {
            assertEnded(
                    rivumi.run(rivumi.request("Fix it.")
                            .file("a", "a")
                            .allow("a")
                            .check(check)
                            .mustFailFirst(true)
                            .build()),
                    RunReason.NOT_REPRODUCED);
        }
    }

    @Test
    void oneThatFailsToStartIsSetupFailedWithItsOutput() {
        Service idle =
                Service.of("db", sh("echo still warming up; exec sleep 600")).withReadinessCheck("false");

        assertFails(
                Service.of("db", sh("echo bad option >&2; exit 3")).withReadinessCheck("false"),
                "code 3",
                "bad option");
        assertFails(idle.withPreparation(sh("echo no locale; exit 1")), "prepared", "ends: no locale");
        assertFails(idle.withTimeout(Duration.ofSeconds(2)), "not ready", "warming up");
    }

    @Test
    void oneThatCannotStartAgainIsReportedAndThenStartsAfresh() {
        Service once = Service.of("once", sh("mkdir lock; touch /tmp/up; exec sleep 600"))
                .withReadinessCheck("test", "-e", "/tmp/up");
        try (Rivumi rivumi =
                host(Agent.command("true"), Environment.builder().service(once)).build()) {
            Sandbox sandbox = rivumi.openSandbox();
            output(sandbox, "rm /tmp/up");

            sandbox.killAll();

            assertThatThrownBy(() -> output(sandbox, "true")).hasMessageContainingAll("'once'", "File exists");
            assertThat(output(sandbox, "ls /tmp")).isEqualTo("up\n");
        }
    }

    @Test
    void oneWithoutAReadinessCheckIsRefused() {
        assertThatThrownBy(() -> Environment.builder().service(Service.of("db", "postgres")))
                .hasMessageContaining("withReadinessCheck");
    }

    private void assertFails(Service service, String... saying) {
        try (Rivumi rivumi = host(Agent.command("true"), Environment.builder().service(service))
                .build()) {
            RunResult result = rivumi.run(rivumi.request("Look.").file("a", "a").build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).startsWith("The service 'db'").contains(saying);
            if (service.timeout().toSeconds() > 2) {
                assertThatThrownBy(rivumi::openSandbox)
                        .isInstanceOf(SandboxException.class)
                        .hasMessageContainingAll(saying);
            }
        }
    }

    private static String postgresPrograms() throws IOException {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            return versions.findFirst().orElseThrow() + "/bin";
        }
    }
}
