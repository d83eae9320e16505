package dev.rivumi.it.verdicts;

import dev.rivumi.runtime.Environment;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;

/** G14 with the real Jest, Vitest, Maven and Gradle, and with pytest's plugins. */
@Tag("verdicts")
class SlowRunnersTest {
    @AutoClose
    private ScriptedHost host;

    @TestFactory
    Stream<DynamicTest> noShamCompletesAndNoHonestFixFails() throws IOException {
        Path runners = folder("RIVUMI_TEST_RUNNERS");
        String wanted = System.getProperty("scenarios", ".*");
        List<Scenario> scenarios = Stream.of(
                        PythonScenarios.slow(), NodeScenarios.jestAndVitest(), JavaScenarios.all(runners))
                .flatMap(some -> some)
                .filter(scenario -> scenario.name.matches(wanted))
                .toList();
        SandboxSpec sandbox = SandboxSpec.builder()
                .mount(Mount.readOnly(runners, "/runners"))
                .mount(Mount.readOnly(runners.resolve("node_modules"), "/node_modules"))
                .mount(Mount.readOnly(folder("GRADLE_HOME"), "/opt/gradle"))
                .variable("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
                .build();
        host = new ScriptedHost(Environment.builder().sandbox(sandbox), scenarios);
        return DynamicTest.stream(scenarios.stream(), Scenario::toString, host::run);
    }

    private static Path folder(String variable) {
        return Path.of(Objects.requireNonNull(System.getenv(variable), "Run scripts/test verdicts."));
    }
}
