package dev.rivumi.spring;

import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.util.ClassUtils;

/** Contexts with all of the starter's configurations, on a fake backend. */
public abstract class StarterFixture {
    protected static final Agent ANSWERS = context -> AgentOutcome.answered("done");
    protected static final String KEY = "made-up-key-0123456789";

    /** Returns a context that sees only the given variables. */
    protected static ApplicationContextRunner starter(Map<String, Object> variables) {
        Class<?>[] configurations = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("dev.rivumi."))
                .map(name -> ClassUtils.resolveClassName(name, null))
                .toArray(Class<?>[]::new);
        return new ApplicationContextRunner(() -> {
                    AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
                    context.setEnvironment(new StandardEnvironment() {
                        @Override
                        public Map<String, Object> getSystemEnvironment() {
                            return variables;
                        }
                    });
                    return context;
                })
                .withConfiguration(AutoConfigurations.of(configurations))
                .withBean(SandboxProvider.class, FakeProvider::new);
    }

    /** Returns a context that can run, with one model, {@code m}. */
    protected static ApplicationContextRunner starter(Agent agent) {
        return starter(Map.of())
                .withBean(Agent.class, () -> agent)
                .withPropertyValues(
                        "rivumi.models[0].name=m", "rivumi.models[0].api=openai", "rivumi.models[0].key=" + KEY);
    }

    protected static RunRequest request(Rivumi rivumi) {
        return rivumi.request("Explain.").file("a.txt", "a").build();
    }

    /** An agent that waits until the test lets it go on. */
    protected static final class Waiting implements Agent {
        public final Semaphore started = new Semaphore(0);
        public final CountDownLatch goOn = new CountDownLatch(1);

        public Waiting() {}

        @Override
        public AgentOutcome run(AgentContext context) throws Exception {
            started.release();
            goOn.await();
            return ANSWERS.run(context);
        }
    }
}
