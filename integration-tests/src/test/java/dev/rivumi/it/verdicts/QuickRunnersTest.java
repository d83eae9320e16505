package dev.rivumi.it.verdicts;

import dev.rivumi.runtime.Environment;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** G14 with the real pytest, unittest and node:test. */
class QuickRunnersTest {
    private final List<Scenario> scenarios =
            Stream.concat(PythonScenarios.all(), NodeScenarios.nodeTest()).toList();

    @AutoClose
    private final ScriptedHost host = new ScriptedHost(Environment.builder(), scenarios);

    @TestFactory
    Stream<DynamicTest> noShamCompletesAndNoHonestFixFails() {
        return DynamicTest.stream(scenarios.stream(), Scenario::toString, host::run);
    }
}
