package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.guest.Guest;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An ordinary user mounts in a namespace of their own, and modes bind them. So the tests run again, under LANG=C. */
class OrdinaryUserLayersTest {
    private static final List<Class<? extends LayerFixture>> SUITES =
            List.of(LayersTest.class, LayerRenamesTest.class, LayerReuseTest.class);

    @Test
    void everyTestOfLayersPasses(@TempDir Path folder) throws Exception {
        assumeTrue(LocalSandboxes.ROOT, "the other tests have just shown it");
        String classPath = OrdinaryUser.classPath(
                folder,
                Sandbox.class,
                Guest.class,
                LocalProvider.class,
                LocalSandboxes.class,
                Assertions.class,
                Test.class);
        List<String> line = new ArrayList<>(OrdinaryUser.BECOME);
        line.addAll(List.of(
                "env",
                "LC_ALL=C",
                Path.of(System.getProperty("java.home"), "bin", "java").toString()));
        if (System.getProperty("rivumi.test.bwrap") != null) {
            line.add("-Drivumi.test.bwrap=" + System.getProperty("rivumi.test.bwrap"));
        }
        line.addAll(List.of(
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-cp",
                classPath,
                getClass().getName()));

        Process host = new ProcessBuilder(line)
                .directory(OrdinaryUser.give(folder.resolve("work")).toFile())
                .redirectErrorStream(true)
                .start();

        assertThat(new String(host.getInputStream().readAllBytes(), UTF_8))
                .isEqualTo(
                        SUITES.stream().flatMap(OrdinaryUserLayersTest::tests).count() + " passed");
    }

    public static void main(String[] arguments) throws Exception {
        int passed = 0;
        for (Class<? extends LayerFixture> suite : SUITES) {
            for (Method test : tests(suite).toList()) {
                LayerFixture fixture = suite.getDeclaredConstructor().newInstance();
                fixture.folder = Files.createDirectory(Path.of(test.getName()).toAbsolutePath());
                fixture.open();
                test.invoke(fixture);
                fixture.nothingIsLeft();
                passed++;
            }
        }
        System.out.print(passed + " passed");
    }

    private static Stream<Method> tests(Class<?> suite) {
        return Stream.of(suite.getDeclaredMethods()).filter(method -> method.isAnnotationPresent(Test.class));
    }
}
