package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.guest.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GuestTest {
    @ParameterizedTest
    @CsvSource({"amd64, x86_64, 62", "arm64, aarch64, 183"})
    void eachBinaryIsForItsArchitectureAndFromThisBuild(String alias, String name, int elfMachine) {
        if (Guest.class.getResource("guest-" + name) == null) {
            assertFails(Kind.UNAVAILABLE, "Install the cross compiler", () -> Guest.binary(alias));
            return;
        }
        byte[] binary = Guest.binary(alias);

        assertThat(binary[18] & 0xFF).isEqualTo(elfMachine);
        assertThat(new String(binary, ISO_8859_1).contains("rivumi-guest " + Guest.buildId()))
                .isTrue();
        assertThat(binary.length).as("what a Kubernetes ConfigMap holds").isLessThan(1 << 20);
    }

    @Test
    void whatTheBackendDeclaresReachesTheSandbox() {
        SandboxSpec spec = SandboxSpec.builder().variable("B", "spec").build();
        URI gateway = URI.create("https://gateway.example.com");
        byte[] input = new byte[12 << 20];
        new Random(4).nextBytes(input);

        try (Sandbox sandbox = GuestFixture.PID_1.open(
                spec,
                connector -> connector
                        .imageDigest("digest")
                        .gatewayUrl(gateway)
                        .variables(Map.of("A", "image", "B", "image"))
                        .window(4 << 20))) {
            assertThat(sandbox.imageDigest()).contains("digest");
            assertThat(sandbox.gatewayUrl()).contains(gateway);
            assertThat(GuestFixture.sh(sandbox, "echo $A $B")).isEqualTo("image spec\n");
            Command slowToStart =
                    GuestFixture.script("sleep 0.2; cat").withStdin(input).withMaxOutputBytes(input.length);
            assertThat(sandbox.run(slowToStart).stdout().bytes()).isEqualTo(input);
        }
    }

    @Test
    void anImageChoosesNeitherTheHomeNorAnotherEncoding() {
        Map<String, String> image = Map.of("HOME", "/root", "LC_ALL", "C", "LC_CTYPE", "de_DE.UTF-8", "LANG", "POSIX");

        try (Sandbox sandbox =
                GuestFixture.PID_1.open(SandboxSpec.builder().build(), connector -> connector.variables(image))) {
            assertThat(GuestFixture.sh(sandbox, "echo $HOME,$LC_ALL,$LC_CTYPE,$LANG"))
                    .isEqualTo("/home/sandbox,,de_DE.UTF-8,C.UTF-8\n");
        }
    }

    @Test
    void anotherArchitectureIsRefused() {
        assertFails(Kind.UNSUPPORTED, "riscv64", () -> Guest.binary("riscv64"));
    }

    @Test
    void aRealGuestOfAnotherBuildIsRefused() throws IOException {
        String current = new String(Guest.binary(System.getProperty("os.arch")), ISO_8859_1);
        Path stale = GuestFixture.FOLDER.resolve("stale");
        Files.writeString(stale, current.replace(Guest.buildId(), "0".repeat(32)), ISO_8859_1);
        try {
            assertThat(stale.toFile().setExecutable(true)).isTrue();
            Process process = GuestFixture.PID_1.start(List.of("/opt/stale", "serve"));

            assertFails(
                    Kind.FAILED,
                    "it said 'rivumi-guest 00000000",
                    () -> GuestFixture.connect(process, SandboxSpec.builder().build(), connector -> connector));
            assertThat(process.isAlive()).isFalse();
        } finally {
            Files.delete(stale);
        }
    }
}
