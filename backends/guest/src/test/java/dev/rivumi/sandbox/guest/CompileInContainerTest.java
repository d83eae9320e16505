package dev.rivumi.sandbox.guest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build on a machine with no Linux C toolchain. The container is an empty folder with this machine's compiler. */
class CompileInContainerTest {
    private static final String DOCKER = """
            #!/bin/bash
            export PATH=/usr/bin:/bin
            case $1 in
              image) exit 1 ;;
              build) grep -q musl-tools ;;
              run) cd "$(mktemp -d)" && exec "${@: -3}" ;;
            esac
            """;

    @Test
    void givesTheSameGuest(@TempDir Path folder) throws Exception {
        Path tools = Files.createDirectory(folder.resolve("bin"));
        for (String tool : "mkdir dirname sha256sum cut uname sed grep rm tar".split(" ", -1)) {
            Files.createSymbolicLink(tools.resolve(tool), Path.of("/usr/bin", tool));
        }
        Files.setPosixFilePermissions(
                Files.writeString(tools.resolve("docker"), DOCKER), PosixFilePermissions.fromString("rwx------"));
        ProcessBuilder build = new ProcessBuilder(
                        "/bin/bash", "compile-guest", folder.resolve("out").toString())
                .redirectErrorStream(true);
        build.environment().put("PATH", tools.toString());
        build.environment().put("TMPDIR", folder.toString());

        Process process = build.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).contains("compiled in a container");
        String architecture = System.getProperty("os.arch").replace("amd64", "x86_64");
        assertThat(folder.resolve("out/guest-" + architecture)).hasBinaryContent(Guest.binary(architecture));
    }
}
