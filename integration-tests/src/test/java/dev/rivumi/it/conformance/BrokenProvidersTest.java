package dev.rivumi.it.conformance;

import static dev.rivumi.it.conformance.Flaws.withoutStreaming;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.testkit.conformance.ProviderConformance;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.opentest4j.TestAbortedException;

/** The conformance suite catches each broken provider, by the right rule and for the right reason. */
class BrokenProvidersTest {
    /** For flaws that show only when an allowance has run out. */
    private static final double IMPATIENT = 0.25;

    @TestFactory
    Stream<DynamicTest> eachFlawBreaksItsRule() {
        return Stream.of(
                caught("P1", "expected protections are missing", Flaws::declaresNothing),
                caught("S4", "requiring the undeclared egress_denied", Flaws::declaresNothing),
                caught("C3", "standard output", Flaws::decodesOutput),
                caught("C5", "$HOME| |", Flaws::dropsEmptyArguments),
                caught("C9", "under a cap of 64 KiB", Flaws::ignoresTheOutputCap),
                caught("K1", "a child survived", Flaws::leaksAChild, IMPATIENT),
                caught("K3", "interrupt flag was lost", Flaws::losesTheInterrupt),
                caught("K5", "a child survived", Flaws::killsNothing, IMPATIENT),
                caught("F2", "reading file", Flaws::cutsLongFilesShort),
                caught("F6", "reading tree/to-file", Flaws::readsThroughLinks),
                caught("F7", "writing through a link", Flaws::writesThroughLinks),
                caught("L1", "they did fit", Flaws::ignoresLimits),
                caught("L2", "it is reported as EXITED", Flaws::ignoresLimits),
                caught("L3", "they did fit", Flaws::ignoresLimits),
                caught("L5", "they did fit", Flaws::ignoresLimits),
                caught("D1", "destroy did not end within", Flaws::hangsOnDestroy, IMPATIENT),
                caught("D1", "using a destroyed sandbox", Flaws::onlyPretendsToDestroy),
                caught("D4", "but was: <[]>", Flaws::listsNothing));
    }

    @TestFactory
    Stream<DynamicTest> flawsAreCaughtWithoutStreaming() {
        Supplier<SandboxProvider> sound = () -> SandboxProviders.load("local");
        return Stream.of(
                caught("C10", "the listener heard nothing", withoutStreaming(sound), IMPATIENT),
                caught("K3", "interrupt flag was lost", withoutStreaming(Flaws::losesTheInterrupt)),
                caught("K5", "a child survived", withoutStreaming(Flaws::killsNothing), IMPATIENT),
                caught("K6", "a command failed", withoutStreaming(Flaws::killsBystanders)),
                caught("D3", "the command did not end", withoutStreaming(Flaws::onlyPretendsToDestroy), IMPATIENT));
    }

    @ParameterizedTest
    @ValueSource(strings = {"K3", "K5", "K6", "D3"})
    void aSoundBackendPassesWithoutStreaming(String rule) {
        assertThat(failureOf(rule, withoutStreaming(() -> SandboxProviders.load("local")), 1))
                .isNull();
    }

    @TestFactory
    Stream<DynamicTest> noConfinementBreaksTheSecurityRules(@TempDir Path folder) throws IOException {
        Supplier<SandboxProvider> unconfined = () -> Flaws.confinesNothing(folder);
        List<DynamicTest> tests = new ArrayList<>(List.of(
                caught("S1", "read the host's file", unconfined),
                caught("S3", "sees the host's process", unconfined),
                caught("S4", "connected to the host", unconfined)));
        // These probes find nothing wrong on a host that confines this JVM itself.
        String status = Files.readString(Path.of("/proc/self/status"));
        if (status.contains("Uid:\t0\t")) {
            tests.add(caught("S6", "the user id", unconfined));
        }
        if (status.contains("NoNewPrivs:\t0") && status.contains("Seccomp:\t0")) {
            tests.add(caught("S7", "NoNewPrivs is 0", unconfined));
            tests.add(caught("S8", "Seccomp is 0", unconfined));
            tests.add(caught("S9", "free Landlock layers", unconfined));
        }
        return tests.stream();
    }

    @Test
    void aLeakedVariableIsNamedAndItsValueIsNot() {
        String name = "MAVEN_PROJECTBASEDIR";
        assumeTrue(System.getenv().getOrDefault(name, "").length() >= 8, "only Maven sets " + name);
        assertThat(failureOf("S2", () -> Flaws.leaksAVariable(name), 1))
                .hasMessageContaining(name)
                .hasMessageNotContaining(System.getenv(name));
    }

    private static DynamicTest caught(String rule, String reason, Supplier<SandboxProvider> flawed) {
        return caught(rule, reason, flawed, 1);
    }

    private static DynamicTest caught(String rule, String reason, Supplier<SandboxProvider> flawed, double scale) {
        return dynamicTest(
                rule + ": " + reason,
                () -> assertThat(failureOf(rule, flawed, scale))
                        .as(rule)
                        .hasMessageStartingWith("Rule " + rule + " ")
                        .hasMessageContaining(reason));
    }

    private static Throwable failureOf(String rule, Supplier<SandboxProvider> flawed, double scale) {
        ProviderConformance suite = new ProviderConformance() {
            @Override
            protected SandboxProvider openProvider() {
                return flawed.get();
            }

            @Override
            protected double timeScale() {
                return scale;
            }
        };
        try (Stream<DynamicTest> rules = suite.rules()) {
            DynamicTest test = rules.filter(each -> each.getDisplayName().startsWith(rule + " "))
                    .findFirst()
                    .orElseThrow();
            Throwable failure = catchThrowable(() -> test.getExecutable().execute());
            // The local backend has some protections only where the machine allows, as with cgroups.
            if (failure instanceof TestAbortedException skipped && rule.matches("L.|S[89]")) {
                throw skipped;
            }
            return failure;
        }
    }
}
