package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.Cleanup;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.testkit.sandbox.FakeSandbox;
import dev.rivumi.testkit.sandbox.ProviderFault;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A backend that fails while it creates or destroys. It cannot list, so only the store's records find a sandbox. */
class CleanUpTest extends HostFixture {
    @Test
    void aSandboxWhoseCreationLostItsReplyIsDestroyedAndItsRunStartsAgain() {
        provider.lists(false).inject(ProviderFault.CREATE_LOSES_REPLY, 1);
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).contains(RunReason.UNCHECKED);
        assertThat(result.attempt()).isEqualTo(2);
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, true));
        assertThat(provider.sandboxes()).as("one for each attempt").hasSize(2);
        assertThat(provider.alive()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"DESTROY_FAILS", "DESTROY_HANGS"})
    void anUnconfirmedDestroyTurnsSuccessIntoCleanupFailedAndIsRetried(ProviderFault fault) {
        provider.lists(false).inject(fault, fault == ProviderFault.DESTROY_FAILS ? 2 : 1);
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).contains(RunReason.CLEANUP_FAILED);
        assertThat(result.cleanup()).isEqualTo(new Cleanup(true, false));
        assertThat(result.patch()).contains("+fixed");
        await().until(() -> provider.alive().isEmpty());
    }

    @Test
    void anUnconfirmedDestroyDoesNotHideAnEarlierFailure() {
        provider.inject(ProviderFault.DESTROY_FAILS, 1);
        Rivumi rivumi = start(context -> AgentOutcome.failed("no"));

        RunResult result = rivumi.run(request(rivumi).build());

        assertThat(result.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(result.cleanup().destroyed()).isFalse();
    }

    @Test
    void notFoundCountsAsGone() {
        Rivumi rivumi = start(host(FIXER).backend(new Unlisted() {
            @Override
            public void destroy(String id) {
                super.destroy(id);
                throw new SandboxException(SandboxException.Kind.NOT_FOUND, "No such sandbox.");
            }
        }));

        assertThat(rivumi.run(request(rivumi).build()).reason()).contains(RunReason.UNCHECKED);
    }

    @Test
    void cancelDuringCreateInterruptsItAndDestroysWhatItMade() {
        provider.lists(false).inject(ProviderFault.CREATE_HANGS);
        Rivumi rivumi = start(FIXER);
        RunHandle run = rivumi.submit(request(rivumi).build());
        await().until(() -> !provider.alive().isEmpty());

        run.cancel();

        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
        assertThat(run.await().cleanup()).isEqualTo(new Cleanup(true, true));
        assertThat(provider.alive()).isEmpty();
    }

    @Test
    void aSandboxThatAppearsAfterItsRunWasCancelledIsNotReportedGoneAndIsReaped() {
        Semaphore slow = new Semaphore(0);
        Rivumi rivumi = start(host(FIXER).backend(new Unlisted() {
            @Override
            public Sandbox create(SandboxSpec spec) {
                slow.acquireUninterruptibly();
                Thread.interrupted();
                return super.create(spec);
            }
        }));
        RunHandle run = rivumi.submit(request(rivumi).build());
        await().until(slow::hasQueuedThreads);

        run.cancel();

        assertThat(run.await().reason()).contains(RunReason.CANCELLED);
        assertThat(run.await().cleanup().destroyed()).isFalse();
        slow.release();
        await().until(() -> provider.sandboxes().size() == 1 && provider.alive().isEmpty());
    }

    @Test
    void listingFindsAnUnrecordedSandboxOfThisStoreAndLeavesAnotherApplicationsAlone() {
        Rivumi rivumi = start(host(FIXER).lease(Duration.ofSeconds(2)));
        FakeSandbox otherApplications = sandbox(start(FIXER).openSandbox());
        rivumi.run(request(rivumi).build());
        SandboxSpec ours = provider.sandboxes().get(1).spec();

        provider.create(ours.toBuilder().build());

        await().untilAsserted(() -> assertThat(provider.alive()).containsExactly(otherApplications));
    }

    private FakeSandbox sandbox(Sandbox opened) {
        return provider.alive().stream()
                .filter(sandbox -> sandbox.id().equals(opened.id()))
                .findFirst()
                .orElseThrow();
    }

    private class Unlisted implements SandboxProvider {
        @Override
        public String name() {
            return provider.name();
        }

        @Override
        public Probe probe() {
            return provider.probe();
        }

        @Override
        public Sandbox create(SandboxSpec spec) {
            return provider.create(spec);
        }

        @Override
        public void destroy(String id) {
            provider.destroy(id);
        }

        @Override
        public void close() {}
    }
}
