package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** The backend's tag means another image each time that it is resolved. */
class PinnedImageTest extends HostFixture {
    private final AtomicInteger resolutions = new AtomicInteger();
    private final Set<String> ranCommands = ConcurrentHashMap.newKeySet();
    private CountDownLatch resolving = new CountDownLatch(0);
    private boolean servesDigests = true;

    @Test
    void theSetUpAgentBaselineAndChecksGetOneDigestAndTheNextRunGetsTheNewOne() {
        AtomicInteger setUps = new AtomicInteger();
        provider.onCommand("install", process -> {
            setUps.incrementAndGet();
            return 0;
        });
        Rivumi rivumi = start(Environment.builder().setup(Setup.of("install")));

        assertThat(run(rivumi).imageDigest()).contains("sha256:1");
        assertThat(ranCommands).containsExactly("sha256:1");
        assertThat(resolutions).hasValue(1);

        assertThat(run(rivumi).imageDigest()).contains("sha256:2");
        assertThat(setUps).hasValue(2);
    }

    @Test
    void ofTwoSandboxesThatAreCreatedSideBySideTheLaterIsReplaced() {
        resolving = new CountDownLatch(2);

        RunResult result = run(start(Environment.builder()));

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(resolutions).hasValue(2);
        assertThat(ranCommands).containsExactly(result.imageDigest().orElseThrow());
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aWarmSandboxOfAnotherDigestIsPassedOver() {
        Rivumi rivumi = start(Environment.builder().warmSandboxes(3));
        await().until(() -> provider.alive().size() == 3);

        RunResult result = run(rivumi);

        assertThat(result.reason()).as(result.toJson()).contains(RunReason.VERIFIED);
        assertThat(ranCommands).containsExactly(result.imageDigest().orElseThrow());
    }

    @Test
    void aRunFailsIfItsImageCannotBeHadAgain() {
        servesDigests = false;

        RunResult result = run(start(Environment.builder()));

        assertThat(result.reason()).contains(RunReason.SANDBOX_FAILED);
        assertThat(result.message()).contains("changed during the run");
        assertThat(provider.alive()).isEmpty();
    }

    private RunResult run(Rivumi rivumi) {
        return rivumi.run(request(rivumi).check(PYTEST).build());
    }

    private Rivumi start(Environment.Builder environment) {
        provider.onCommand("python3", process -> 0);
        SandboxProvider moving = (SandboxProvider) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {SandboxProvider.class},
                (proxy, method, values) -> method.getName().equals("create")
                        ? create((SandboxSpec) values[0])
                        : invoke(provider, method, values));
        return start(host(FIXER).backend(moving).environment(environment.build()));
    }

    private Sandbox create(SandboxSpec spec) throws InterruptedException {
        String digest = spec.image()
                .filter(name -> servesDigests)
                .map(name -> name.replace("image@", ""))
                .orElseGet(() -> "sha256:" + resolutions.incrementAndGet());
        resolving.countDown();
        assertThat(resolving.await(1, TimeUnit.MINUTES)).isTrue();
        Sandbox sandbox = provider.create(spec);
        return (Sandbox) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Sandbox.class}, (proxy, method, values) -> {
                    if (method.getName().equals("run")) {
                        ranCommands.add(digest);
                    }
                    return switch (method.getName()) {
                        case "imageDigest" -> Optional.of(digest);
                        case "exactImage" -> Optional.of("image@" + digest);
                        default -> invoke(sandbox, method, values);
                    };
                });
    }

    private static Object invoke(Object real, Method method, Object[] values) throws Throwable {
        try {
            return method.invoke(real, values);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
