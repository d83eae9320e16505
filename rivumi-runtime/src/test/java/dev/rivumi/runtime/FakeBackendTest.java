package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.testkit.ManualClock;
import dev.rivumi.testkit.sandbox.FakeProcess;
import dev.rivumi.testkit.sandbox.FakeProgram;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** The test kit's backend under the real runtime, as an application's tests use it. */
class FakeBackendTest extends HostFixture {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Command SLOW = Command.of("slow").withTimeout(MINUTE.multipliedBy(10));

    private final ManualClock clock = ManualClock.create();
    private final FakeProvider timed = new FakeProvider(clock);

    @Override
    void afterHosts() {
        timed.close();
    }

    @Test
    void theClockTimesOutACommand() {
        timed.onCommand("slow", FakeProgram.hang());
        Sandbox sandbox = start(Rivumi.builder().backend(timed)).openSandbox();
        CompletableFuture<CommandResult> result = CompletableFuture.supplyAsync(() -> sandbox.run(SLOW));
        await().until(() -> !timed.sandboxes().get(0).commands().isEmpty());

        clock.advance(SLOW.timeout());

        assertThat(result).succeedsWithin(PATIENCE).matches(CommandResult::timedOut);
    }

    @Test
    void aProgramThatMovesTheClockTimesOutOnlyAtItsLimit() {
        timed.onCommand("slow", process -> {
            clock.advance(SLOW.timeout());
            return 0;
        });
        Sandbox sandbox = start(Rivumi.builder().backend(timed)).openSandbox();

        assertThat(sandbox.run(SLOW).timedOut()).isTrue();
        assertThat(sandbox.run(SLOW.withTimeout(SLOW.timeout().plusNanos(1))).succeeded())
                .isTrue();
    }

    @Test
    void theClockClosesASandboxThatIsIdle() {
        Rivumi rivumi = start(Rivumi.builder().backend(timed));
        Sandbox used = rivumi.openSandbox("default", MINUTE);
        rivumi.openSandbox("default", MINUTE);

        clock.advance(MINUTE.minusSeconds(1));
        used.killAll();
        clock.advance(MINUTE.minusSeconds(1));
        await().until(() -> timed.alive().size() == 1);
        used.killAll();
        clock.advance(MINUTE);

        assertThatThrownBy(used::killAll).hasMessageContaining("idle");
    }

    @Test
    void aCheckCanTimeOut() {
        provider.onCommand("python3", FakeProcess::timeOut);
        Rivumi rivumi = start(FIXER);

        RunResult result = rivumi.run(request(rivumi).check(PYTEST).build());

        assertThat(result.reason()).contains(RunReason.TIMED_OUT);
    }

    @Test
    void aSnapshotIsRestoredWhateverIsScripted() {
        provider.onCommand(List.of(), FakeProgram.exit(1, "")).onCommand("sh", process -> {
            process.files().delete("src");
            process.files().write("new/file", "new");
            return 0;
        });
        Rivumi rivumi = start(Rivumi.builder().backend(provider));
        Sandbox sandbox = rivumi.openSandbox();
        sandbox.write(List.of(SandboxFile.of("src/run", "old").withMode(0755), SandboxFile.link("link", "src")));
        provider.sandboxes().get(0).files().makeFolder("private");
        sandbox.run(Command.of("chmod", "700", Sandbox.WORKSPACE + "/private"));
        List<FileInfo> before = listing(sandbox);

        try (Snapshot snapshot = Snapshot.of(sandbox)) {
            sandbox.run(Command.of("sh", "-c", "risky"));
            assertThat(listing(sandbox)).isNotEqualTo(before);
            snapshot.restore(sandbox);

            assertThat(listing(sandbox)).isEqualTo(before).anyMatch(entry -> entry.mode() == 0700);
            assertThat(listing(snapshot.start(rivumi::openSandbox))).isEqualTo(before);
            assertThat(sandbox.read("src/run", 3)).asString().isEqualTo("old");
        }
    }

    @Test
    void aSetUpsOutputReachesTheChecks() {
        provider.onCommand("install", process -> {
                    process.files().write("lib/tool", "installed");
                    process.files().makeFolder("cache");
                    return 0;
                })
                .onCommand("test", process -> process.files().exists("cache") ? 0 : 1);
        Environment environment = Environment.builder()
                .setup(Setup.of("install"))
                .allowCheck("test")
                .build();
        Rivumi rivumi = start(host(FIXER).environment(environment));

        assertThat(rivumi.run(request(rivumi).check("test").build()).reason()).contains(RunReason.VERIFIED);
    }

    private static List<FileInfo> listing(Sandbox sandbox) {
        return sandbox.walk(".", folder -> true, 100);
    }
}
