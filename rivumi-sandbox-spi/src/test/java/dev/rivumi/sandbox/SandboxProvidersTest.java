package dev.rivumi.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Discovery, as an application meets it: real backends are compiled, and a new JVM looks for them. */
class SandboxProvidersTest {
    private static final String BACKENDS = """
            package app;
            import dev.rivumi.sandbox.*;
            import java.util.*;
            public class App {
                public static class Good implements SandboxProviderFactory, SandboxProvider {
                    public String name() { return "good"; }
                    public SandboxProvider open(Map<String, String> settings) {
                        if (!settings.isEmpty()) throw new IllegalArgumentException("unknown " + settings);
                        return this;
                    }
                    public Probe probe() { return Probe.usable(Set.of()); }
                    public Sandbox create(SandboxSpec spec) { throw new AssertionError(); }
                    public void destroy(String id) {}
                    public void close() {}
                }
                public static class Crashes extends Good {
                    public Crashes() { throw new IllegalStateException("no constructor"); }
                }
                public static class Nameless extends Good {
                    public String name() { throw new IllegalStateException("no name"); }
                }
                public static class Absent extends Good {}
                public static class Orphan extends Absent {}
                public static class Unlinked extends Good {
                    public String name() { return "unlinked"; }
                    public SandboxProvider open(Map<String, String> settings) { return new Absent(); }
                }
                public static class Unusable extends Good {
                    public String name() { return "unusable"; }
                    public Probe probe() { throw new IllegalStateException("no probe"); }
                }
                public static class Twin extends Good { public String name() { return "twin"; } }
                public static class OtherTwin extends Twin {}

                public static void main(String[] names) {
                    System.out.println("module " + SandboxProviders.class.getModule().getName());
                    System.out.println("installed " + SandboxProviders.installed());
                    SandboxProviders.probeAll().forEach((name, probe) -> System.out.println("probe " + name + " " + probe));
                    for (String name : List.of("good", "local", "unlinked", "unusable", "twin")) {
                        try {
                            System.out.println("load " + name + " gave " + SandboxProviders.load(name).name());
                        } catch (SandboxException e) {
                            System.out.println("load " + name + " " + e.kind() + " " + e.getMessage());
                        }
                    }
                    try {
                        SandboxProviders.load("good", Map.of("a", "b"));
                    } catch (IllegalArgumentException e) {
                        System.out.println("settings " + e.getMessage());
                    }
                    Thread.currentThread().setContextClassLoader(ClassLoader.getPlatformClassLoader());
                    System.out.println("blind thread gave " + SandboxProviders.load("good").name());
                }
            }
            """;

    /** The broken ones come first, where they could hide the rest. */
    private static final List<String> FACTORIES =
            List.of("Crashes", "Nameless", "Orphan", "Unlinked", "Unusable", "Twin", "OtherTwin", "Good");

    private static final String SERVICES = "META-INF/services/" + SandboxProviderFactory.class.getName();

    @TempDir
    static Path folder;

    private static Path spi;
    private static Path app;

    @BeforeAll
    static void compileBackends() throws Exception {
        spi = Path.of(Sandbox.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        app = folder.resolve("app");
        Path source = write(folder.resolve("src/app/App.java"), BACKENDS);
        Path module = write(
                folder.resolve("src/module-info.java"),
                "module app { requires dev.rivumi.sandbox; provides dev.rivumi.sandbox.SandboxProviderFactory with "
                        + factories("app.App.", ", ") + "; }");
        String[] arguments = {"-p", spi.toString(), "-d", app.toString(), source.toString(), module.toString()};
        assertThat(ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments))
                .isZero();
        Files.delete(app.resolve("app/App$Absent.class"));
        write(app.resolve(SERVICES), "app.Missing\n" + factories("app.App$", "\n"));
        write(folder.resolve("garbled").resolve(SERVICES), "not a class name");
    }

    @Test
    void onTheClassPath() throws Exception {
        String classPath = String.join(File.pathSeparator, folder.resolve("garbled") + "", app + "", spi + "");
        String report = java("-cp", classPath, "app.App");
        assertThat(report).contains("module null", "app.Missing", "Illegal configuration-file syntax");
        assertDiscovered(report);
    }

    @Test
    void onTheModulePath() throws Exception {
        String report = java("-p", app + File.pathSeparator + spi, "-m", "app/app.App");
        assertThat(report).contains("module dev.rivumi.sandbox");
        assertDiscovered(report);
    }

    @Test
    void withNoBackendTheErrorNamesTheDependencyToAdd() {
        assertThat(SandboxProviders.probeAll()).isEmpty();
        assertThatThrownBy(() -> SandboxProviders.load("local")).hasMessageContaining("rivumi-sandbox-local");
    }

    private static void assertDiscovered(String report) {
        assertThat(report)
                .as("one broken backend hides no other")
                .contains("installed [good, twin, unlinked, unusable]", "probe good usable", "load good gave good")
                .containsPattern("probe unusable unusable: .*no probe")
                .containsPattern("probe broken-\\d unusable: .*no constructor")
                .contains("settings unknown {a=b}", "blind thread gave good");
        assertThat(report)
                .as("a named backend is never replaced by another")
                .containsPattern("load local UNAVAILABLE .*no constructor.*no name.*Absent")
                .containsPattern("load unlinked UNAVAILABLE .*Absent")
                .containsPattern("load twin UNAVAILABLE .*Twin.*OtherTwin")
                .contains("load unusable gave unusable");
    }

    private static String factories(String prefix, String separator) {
        return FACTORIES.stream().map(name -> prefix + name).collect(Collectors.joining(separator));
    }

    private static Path write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }

    private static String java(String... arguments) throws Exception {
        List<String> argv = new ArrayList<>(List.of(arguments));
        argv.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process process = new ProcessBuilder(argv).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
