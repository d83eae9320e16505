package dev.rivumi.agent.bundled;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxJavaTest {
    @TempDir
    Path jdks;

    @Test
    void passesOverAJavaThatIsMissingOldOrWritable() throws Exception {
        Files.setPosixFilePermissions(jdks, PosixFilePermissions.fromString("rwxr-xr-x"));
        for (String version : List.of("11.0.2+9", "25+36-LTS")) {
            Path java = Files.writeString(jdks.resolve(version), launcher(version));
            Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwxr-xr-x"));
        }
        SandboxSpec spec =
                SandboxSpec.builder().mount(Mount.readOnly(jdks, "/opt/jdks")).build();
        try (SandboxProvider provider = SandboxProviders.load("local");
                Sandbox sandbox = provider.create(spec)) {
            String writable = Sandbox.HOME + "/jdk/bin/java";
            sandbox.write(List.of(SandboxFile.of(writable, launcher("21")).withMode(0755)));

            SandboxJava found = SandboxJava.in(
                    sandbox, List.of("/opt/none", "/opt/jdks/11.0.2+9", writable, "/opt/jdks/25+36-LTS"));

            assertThat(found).isEqualTo(new SandboxJava("/opt/jdks/25+36-LTS", ""));
        }
    }

    private static String launcher(String version) {
        return "#!/bin/sh\necho openjdk " + version + "\n";
    }
}
