package dev.rivumi.it.guarantees;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G2, G5, G6 and G11: what a request may choose, and what its agent and its checks can reach. */
class ConfinementTest extends LocalRunFixture {
    @Test
    void g2ARequestChoosesNoCommandImageHostCredentialOrModel() {
        Map<String, String> attempts = Map.of(
                "\"checks\": [], \"command\": [\"id\"]", "unknown_field",
                "\"checks\": [], \"image\": \"example.com/x\"", "unknown_field",
                "\"checks\": [], \"allowedHosts\": [\"example.com\"]", "unknown_field",
                "\"checks\": [], \"apiKey\": \"k\"", "unknown_field",
                "\"checks\": [], \"model\": \"another\"", "model_not_allowed",
                "\"checks\": [], \"environment\": \"another\"", "environment_not_allowed",
                "\"checks\": [[\"python3\", \"-m\", \"pytest\", \"-q\", \"-p\", \"x\"]]", "check_argv_not_allowed");
        String start = "{\"instruction\": \"x\", \"files\": {\"a\": \"\"}, \"allowedPaths\": [], ";

        try (Rivumi rivumi = host(shell("true")).build()) {
            attempts.forEach((fields, code) -> assertThatThrownBy(
                            () -> rivumi.run(rivumi.validator().parse(start + fields + "}")), fields)
                    .isInstanceOfSatisfying(
                            RequestRefusedException.class,
                            e -> assertThat(e.code()).isEqualTo(code)));
            assertThat(provider.created).isEmpty();

            rivumi.run(rivumi.validator().parse(start + "\"checks\": []}"));
            assertThat(provider.created).hasSize(1);
        }
    }

    @Test
    void g5NeitherTheAgentNorACheckReachesAListenerOfTheHost() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 8, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            List<String> probe = List.of("python3", "-c", """
                    import socket
                    print('reached' if socket.socket().connect_ex(('127.0.0.1', %d)) == 0 else 'unreachable')
                    """.formatted(listener.getLocalPort()));

            assertThat(unconfined(Map.of(), probe)).startsWith("reached");
            assertThat(asAgentAndCheck(probe))
                    .allSatisfy(output -> assertThat(output).startsWith("unreachable"));
        }
    }

    @Test
    void g6NeitherTheAgentNorACheckSeesAFileOrProcessOfTheHost(@TempDir Path folder) throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path canary = Files.writeString(folder.resolve("canary"), "file-canary\n");
        Process neighbour = new ProcessBuilder("sleep", "299.792458").start();
        try {
            List<String> probe = List.of(
                    "sh",
                    "-c",
                    "cat " + canary + "; grep -aoh '299[.]792458' /proc/" + neighbour.pid() + "/cmdline; echo end");

            assertThat(unconfined(Map.of(), probe)).contains("file-canary", "299.792458");
            assertThat(asAgentAndCheck(probe))
                    .allSatisfy(
                            output -> assertThat(output).contains("end").doesNotContain("file-canary", "299.792458"));
        } finally {
            neighbour.destroyForcibly();
        }
    }

    @Test
    void g6NeitherTheAgentNorACheckIsRootOrCanGainPrivileges() {
        List<String> probe = List.of("grep", "-E", "^(Uid|CapEff|CapBnd|NoNewPrivs|Seccomp):", "/proc/self/status");

        assertThat(asAgentAndCheck(probe))
                .allSatisfy(status -> assertThat(status)
                        .containsPattern("Uid:\t[1-9]")
                        .contains(
                                "CapEff:\t0000000000000000",
                                "CapBnd:\t0000000000000000",
                                "NoNewPrivs:\t1",
                                "Seccomp:\t2"));
    }

    @Test
    void g11ARequiredProtectionThatIsUnavailableRefuses() {
        Map<String, String> noCgroups = Map.of("cgroup", "none");
        Environment strict = Environment.builder()
                .sandbox(SandboxSpec.builder().require(Protection.CPU_LIMIT).build())
                .build();

        assertThatThrownBy(host(shell("true")).backend("local", noCgroups).environment(strict)::build)
                .isInstanceOf(SandboxException.class)
                .hasMessageContaining("cpu_limit");
        assertThat(run(host(shell("true")).backend("local", noCgroups), request -> request)
                        .protections())
                .contains("egress_denied")
                .doesNotContain("cpu_limit");
    }

    private List<String> asAgentAndCheck(List<String> probe) {
        Environment environment =
                Environment.builder().allowCheck(probe.toArray(String[]::new)).build();
        RunResult result = run(host(Agent.command(probe)).environment(environment), request -> request.check(probe));
        assertThat(result.checks()).as(result.message()).hasSize(1);
        return List.of(result.answer(), result.checks().get(0).output());
    }
}
