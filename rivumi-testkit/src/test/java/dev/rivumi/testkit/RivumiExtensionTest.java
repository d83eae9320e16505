package dev.rivumi.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import dev.rivumi.run.RunReason;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

class RivumiExtensionTest {
    private static final List<ScriptedModel> MODELS = new ArrayList<>();

    @Test
    void givesEachTestItsOwnFakesAndFailsTheOneThatLeaks() {
        Events tests = EngineTestKit.engine("junit-jupiter")
                .configurationParameter("junit.jupiter.conditions.deactivate", "*DisabledCondition")
                .selectors(selectClass(Application.class))
                .execute()
                .testEvents();

        tests.assertStatistics(count -> count.succeeded(1).failed(1));
        assertThat(tests.failed().list()).singleElement().satisfies(event -> {
            assertThat(event.getTestDescriptor().getDisplayName()).startsWith("leaks");
            assertThat(event.getRequiredPayload(TestExecutionResult.class)
                            .getThrowable()
                            .orElseThrow())
                    .hasStackTraceContaining("left alive: [forgotten]");
        });
        assertThat(MODELS)
                .hasSize(2)
                .doesNotHaveDuplicates()
                .allSatisfy(model -> assertThatThrownBy(() -> new Socket(
                                        model.origin().getHost(), model.origin().getPort())
                                .close())
                        .isInstanceOf(IOException.class));
    }

    @Nested
    @ExtendWith(RivumiExtension.class)
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class OneInstanceForAllTests {
        private final ScriptedModel model;
        private ManualClock clock;

        OneInstanceForAllTests(ScriptedModel model) {
            this.model = model;
        }

        @BeforeAll
        void share(ManualClock clock) {
            this.clock = clock;
        }

        @RepeatedTest(2)
        void keepsItsFakesOpen(ScriptedModel same, ManualClock sameClock) throws IOException {
            assertThat(same).isSameAs(model);
            assertThat(sameClock).isSameAs(clock);
            new Socket(model.origin().getHost(), model.origin().getPort()).close();
        }
    }

    @Disabled("fails on purpose; a test above runs it")
    @ExtendWith(RivumiExtension.class)
    static class Application {
        private final FakeRuns runs;

        Application(FakeRuns runs, ScriptedModel model) {
            this.runs = runs;
            MODELS.add(model);
        }

        @BeforeEach
        void anHourPasses(ManualClock clock) {
            clock.advance(Duration.ofHours(1));
        }

        @Test
        void sharesOneOfEach(FakeRuns same, FakeProvider provider, ManualClock clock) {
            assertThat(same).isSameAs(runs);
            assertThat(clock.instant()).isEqualTo("2030-01-01T01:00:00Z");
            runs.enqueue(FakeRuns.result(RunReason.UNCHECKED).build());
            assertThat(runs.run(runs.request("Look.").file("a", "").build()).finishedAt())
                    .contains(clock.instant());
            try (Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                assertThat(provider.list(Map.of()).orElseThrow())
                        .containsExactly(SandboxInfo.of(sandbox.id(), Map.of(), clock.instant()));
            }
        }

        @Test
        void leaks(FakeProvider provider) {
            provider.create(SandboxSpec.builder().id("forgotten").build());
        }
    }
}
