package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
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
        assertThat(result.message()).contains("has changed", "from a registry");
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void anOpenedSandboxAndItsSetUpGetOneDigest() {
        provider.onCommand("install", process -> 0);

        Sandbox sandbox =
                start(Environment.builder().setup(Setup.of("install"))).openSandbox();

        assertThat(ranCommands).containsExactly(sandbox.imageDigest().orElseThrow());
    }

    @Test
    void aSandboxIsNotOpenedIfItsSetUpCannotHaveItsImage() {
        servesDigests = false;
        provider.onCommand("install", process -> 0);
        Rivumi rivumi = start(Environment.builder().setup(Setup.of("install")));

        assertThatThrownBy(rivumi::openSandbox).hasMessageContainingAll("has changed", "sha256:1");
        assertThat(ranCommands).isEmpty();
        assertThat(provider.alive()).isEmpty();
    }

    private RunResult run(Rivumi rivumi) {
        return rivumi.run(request(rivumi).check(PYTEST).build());
    }

    private Rivumi start(Environment.Builder environment) {
        provider.onCommand("python3", process -> 0);
        SandboxProvider moving = around(
                SandboxProvider.class,
                provider,
                (method, values, real) -> method.equals("create") ? create((SandboxSpec) values[0]) : real.call());
        return start(host(FIXER).backend(moving).environment(environment.build()));
    }

    private Sandbox create(SandboxSpec spec) throws InterruptedException {
        String digest = spec.image()
                .filter(name -> servesDigests)
                .map(name -> name.replace("image@", ""))
                .orElseGet(() -> "sha256:" + resolutions.incrementAndGet());
        resolving.countDown();
        assertThat(resolving.await(1, TimeUnit.MINUTES)).isTrue();
        return around(Sandbox.class, provider.create(spec), (method, values, real) -> {
            if (method.equals("run")) {
                ranCommands.add(digest);
            }
            return switch (method) {
                case "imageDigest" -> Optional.of(digest);
                case "exactImage" -> Optional.of("image@" + digest);
                default -> real.call();
            };
        });
    }
}
