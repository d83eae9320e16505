package dev.rivumi.testkit.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProvider;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;

class RulesTest {
    @Test
    void theManualListsEveryRuleOnceAsItIsWorded() throws IOException {
        List<String> rows =
                Files.readAllLines(Path.of(System.getProperty("rivumi.root"), "docs/writing-a-backend.md")).stream()
                        .filter(line -> line.matches("\\| [A-Z]\\d+ \\|.*"))
                        .toList();
        assertThat(Rule.all()).map(Rule::id).doesNotHaveDuplicates();
        assertThat(Rule.all())
                .map(rule -> "| " + rule.id() + " | " + rule.statement() + " |")
                .isEqualTo(rows);
    }

    @Test
    void anUnusableBackendFailsWithItsRemedyInsteadOfSkipping() {
        ProviderConformance suite = new ProviderConformance() {
            @Override
            protected SandboxProvider openProvider() {
                return new FakeProvider().inject(ProviderFault.UNAVAILABLE);
            }
        };
        try (Stream<DynamicTest> rules = suite.rules()) {
            rules.forEach(rule -> assertThatThrownBy(rule.getExecutable()::execute)
                    .as(rule.getDisplayName())
                    .isInstanceOf(AssertionError.class)
                    .hasMessageContaining("heal()"));
        }
    }
}
