package dev.rivumi.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunResult;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagingTest {
    @TempDir
    Path folder;

    /** The host application. */
    public static void main(String[] arguments) {
        try (AgentFixture host = new AgentFixture()) {
            RunResult result = host.run(
                    Agents.bundled(),
                    AgentFixture.command("cat /proc/[0-9]*/cmdline | tr '\\0' ' '"),
                    AgentFixture.DONE);
            System.out.println(result.message() + "\n" + (host.model.requestCount() > 0 ? host.toolResults() : ""));
        }
    }

    @Test
    void runsInsideFromOneFatJarOnAJdkOutsideUsr() throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path jdk = Files.createDirectory(folder.resolve("my jdk"));
        String copy = "cd \"$0\" && tar -ch --ignore-failed-read --exclude src.zip bin conf lib | tar -xC \"$1\"";
        output("sh", "-c", copy, System.getProperty("java.home"), jdk.toString());

        String output = output(
                jdk + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                fatJar().toString(),
                PackagingTest.class.getName());

        assertThat(output).contains("/opt/rivumi/jdk/bin/java -XX:+DisableAttachMechanism");
    }

    @Test
    void runsInsideFromTheModulePath() throws Exception {
        String[] entries = System.getProperty("java.class.path").split(File.pathSeparator, -1);
        String modules = Stream.of(entries)
                .filter(entry -> !entry.isEmpty() && !entry.endsWith("test-classes"))
                .collect(Collectors.joining(File.pathSeparator));

        String output = output(
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "--module-path=" + modules,
                "--add-modules=dev.rivumi.testkit",
                "--add-reads=dev.rivumi.agent=dev.rivumi.testkit",
                "--patch-module=dev.rivumi.agent=" + entries[0],
                "--module=dev.rivumi.agent/" + PackagingTest.class.getName());

        assertThat(output).contains("/bin/java -XX:+DisableAttachMechanism");
    }

    private Path fatJar() throws IOException {
        Path jar = folder.resolve("application.jar");
        Set<String> packed = new HashSet<>();
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(jar)))) {
            out.setLevel(Deflater.NO_COMPRESSION);
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                if (entry.endsWith(".jar")) {
                    try (FileSystem zip = FileSystems.newFileSystem(Path.of(entry))) {
                        pack(zip.getPath("/"), packed, out);
                    }
                } else if (!entry.isEmpty() && Files.isDirectory(Path.of(entry))) {
                    pack(Path.of(entry), packed, out);
                }
            }
        }
        return jar;
    }

    private static void pack(Path root, Set<String> packed, ZipOutputStream out) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String name = root.relativize(file).toString();
                if (!name.matches("META-INF/[^/]*|(net/bytebuddy|org/assertj)/.*") && packed.add(name)) {
                    out.putNextEntry(new ZipEntry(name));
                    Files.copy(file, out);
                }
            }
        }
    }

    private static String output(String... argv) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(argv).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
