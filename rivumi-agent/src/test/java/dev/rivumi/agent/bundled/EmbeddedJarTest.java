package dev.rivumi.agent.bundled;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G12: what enters the sandbox is what this build made. */
class EmbeddedJarTest {
    private static final URL JAR = EmbeddedJar.class.getResource("inside.zip");
    private static final ClassLoader LOADER = EmbeddedJar.class.getClassLoader();
    private static final String LOOP = "dev/rivumi/agent/loop/AgentLoop.class";

    @TempDir
    Path folder;

    @Test
    void needsNothingButJavaBase() throws Exception {
        Path jar = Files.write(folder.resolve("agent.jar"), EmbeddedJar.verify(JAR, LOADER::getResource));
        StringWriter report = new StringWriter();
        PrintWriter out = new PrintWriter(report);

        ToolProvider.findFirst("jdeps").orElseThrow().run(out, out, "-verbose:package", jar.toString());

        assertThat(report.toString().lines().filter(line -> line.startsWith(" ")))
                .anyMatch(line -> line.contains("dev.rivumi.agent.inside"))
                .allMatch(line -> line.endsWith("java.base")
                        || line.endsWith("agent.jar")
                        || line.contains("-> org.jspecify.annotations"));
    }

    @Test
    void refusesAJarThatWasMadeFromOtherClasses() throws Exception {
        URL recompiled = Files.writeString(folder.resolve("AgentLoop.class"), "newer")
                .toUri()
                .toURL();

        assertThatIllegalStateException()
                .isThrownBy(() ->
                        EmbeddedJar.verify(JAR, name -> name.equals(LOOP) ? recompiled : LOADER.getResource(name)))
                .withMessageContainingAll("stale", LOOP, "Rebuild");
    }

    @Test
    void refusesTheJarOfAnotherVersionOnTheClassPath() throws Exception {
        URL other = pack("other.jar", "inside.zip", EmbeddedJar.verify(JAR, LOADER::getResource));
        URL running = pack("running.jar", "AgentLoop.class", "newer".getBytes(UTF_8));

        assertThatIllegalStateException()
                .isThrownBy(
                        () -> EmbeddedJar.verify(other, name -> name.equals(LOOP) ? running : LOADER.getResource(name)))
                .withMessageContaining("stale");
    }

    @Test
    void acceptsAFatJarWhoseClassesWereRewrittenOrMoved() throws Exception {
        byte[] bytes = EmbeddedJar.verify(JAR, LOADER::getResource);
        URL jar = pack("fat.jar", "inside.zip", bytes);
        URL rewritten = pack("fat.jar", "AgentLoop.class", "shaded".getBytes(UTF_8));

        assertThat(EmbeddedJar.verify(jar, name -> name.equals(LOOP) ? rewritten : null))
                .isEqualTo(bytes);
    }

    @Test
    void refusesAMissingOrDamagedJar() throws Exception {
        URL damaged =
                Files.writeString(folder.resolve("inside.zip"), "text").toUri().toURL();

        assertThatIllegalStateException()
                .isThrownBy(() -> EmbeddedJar.verify(null, LOADER::getResource))
                .withMessageContainingAll("missing", "Rebuild");
        assertThatIllegalStateException()
                .isThrownBy(() -> EmbeddedJar.verify(damaged, LOADER::getResource))
                .withMessageContaining("damaged");
    }

    private URL pack(String archive, String name, byte[] content) throws Exception {
        try (FileSystem zip = FileSystems.newFileSystem(folder.resolve(archive), Map.of("create", "true"))) {
            Files.write(zip.getPath(name), content);
        }
        return URI.create("jar:" + folder.resolve(archive).toUri() + "!/" + name)
                .toURL();
    }
}
