package dev.rivumi.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunListener;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.web.context.WebServerGracefulShutdownLifecycle;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;

class BeansTest extends StarterFixture {
    @Test
    void theApplicationsBeansAreUsed() {
        List<String> heard = new CopyOnWriteArrayList<>();
        starter(Map.of("OPENAI_MODEL", "of-a-variable", "OPENAI_API_KEY", KEY))
                .withBean(Model.class, () -> Model.anthropic(KEY, "of-a-bean"))
                .withBean(Agent.class, () -> context -> AgentOutcome.answered(context.model()))
                .withBean(
                        "large",
                        Environment.class,
                        () -> Environment.builder("large").build())
                .withBean(RunListener.class, () -> event -> heard.add(event.type()))
                .run(context -> {
                    Rivumi rivumi = context.getBean(Rivumi.class);

                    RunResult result = rivumi.run(rivumi.request("Explain.")
                            .file("a.txt", "a")
                            .environment("large")
                            .build());

                    assertThat(result.answer()).isEqualTo("of-a-bean");
                    assertThat(((FakeProvider) context.getBean(SandboxProvider.class)).sandboxes())
                            .hasSize(1);
                });
        assertThat(heard).endsWith(RunEvent.FINISHED);
    }

    @Test
    void withoutPropertiesTheUsualVariablesNameTheModel() {
        starter(Map.of("OPENAI_MODEL", "of-a-variable", "OPENAI_API_KEY", KEY))
                .withBean(Agent.class, () -> context -> AgentOutcome.answered(context.model()))
                .run(context -> {
                    Rivumi rivumi = context.getBean(Rivumi.class);
                    assertThat(rivumi.run(request(rivumi)).answer()).isEqualTo("of-a-variable");
                });
    }

    @Test
    void aCustomizerHasTheLastWord() {
        starter(ANSWERS)
                .withBean(RivumiCustomizer.class, () -> builder -> builder.agent(run -> AgentOutcome.answered("mine")))
                .run(context -> {
                    Rivumi rivumi = context.getBean(Rivumi.class);
                    assertThat(rivumi.run(request(rivumi)).answer()).isEqualTo("mine");
                });
    }

    @Test
    void theApplicationsOwnRivumiIsTheOnlyOneAndHasItsHealthShown() {
        starter(Map.of())
                .withBean(
                        "own",
                        Rivumi.class,
                        () -> Rivumi.builder().backend(new FakeProvider()).build())
                .run(context -> {
                    assertThat(context).getBeanNames(Rivumi.class).containsExactly("own");
                    HealthIndicator indicator = context.getBean(HealthIndicator.class);
                    assertThat(indicator.health().getStatus()).isEqualTo(Status.UP);

                    context.getBean(Rivumi.class).close();

                    Health closed = indicator.health();
                    assertThat(closed.getStatus()).isEqualTo(Status.DOWN);
                    assertThat(closed.getDetails()).containsKey("cause");
                });
    }

    @Test
    void aRunSubmittedWhileTheWebServerFinishesIsDrainedBeforeAnyBeanIsDestroyed() {
        AtomicReference<RunHandle> late = new AtomicReference<>();
        AtomicReference<RunResult> whenDestroying = new AtomicReference<>();
        starter(ANSWERS).run(context -> {
            Rivumi rivumi = context.getBean(Rivumi.class);
            AnnotationConfigApplicationContext beans =
                    context.getSourceApplicationContext(AnnotationConfigApplicationContext.class);
            beans.getBeanFactory()
                    .registerSingleton("web", new WebServer(() -> late.set(rivumi.submit(request(rivumi)))));
            beans.getDefaultListableBeanFactory()
                    .registerDisposableBean(
                            "pool", () -> whenDestroying.set(late.get().current()));
        });

        assertThat(whenDestroying.get().reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void aRequestThatWaitsForItsRunDoesNotPutOffTheDrain() {
        AtomicReference<RunResult> answered = new AtomicReference<>();
        starter(new Waiting())
                .withPropertyValues("rivumi.limits.drain-timeout=0s")
                .run(context -> {
                    Rivumi rivumi = context.getBean(Rivumi.class);
                    context.getBeanFactory()
                            .registerSingleton("web", new WebServer(() -> answered.set(rivumi.run(request(rivumi)))));
                });

        assertThat(answered.get().reason()).contains(RunReason.HOST_LOST);
    }

    @Test
    void aContextThatIsStoppedAndStartedAgainStillRuns() {
        starter(ANSWERS).run(context -> {
            context.stop();
            context.start();

            Rivumi rivumi = context.getBean(Rivumi.class);
            assertThat(rivumi.run(request(rivumi)).answer()).isEqualTo("done");
        });
    }

    private record WebServer(Runnable lastRequest) implements SmartLifecycle {
        @Override
        public void start() {}

        @Override
        public void stop() {
            lastRequest.run();
        }

        @Override
        public boolean isRunning() {
            return true;
        }

        @Override
        public int getPhase() {
            return WebServerGracefulShutdownLifecycle.SMART_LIFECYCLE_PHASE;
        }
    }
}
