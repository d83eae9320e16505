package dev.rivumi.sandbox.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.FilterInputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class PausedHostTest {
    /** Fills the guest's pipe in pieces too small to widen it, and then takes too much memory. */
    private static final String PROGRAM = """
            import os, time
            print('up', flush=True); input()
            for _ in range(110): os.write(1, bytes(1000)); time.sleep(0.002)
            held = b'x' * (200 << 20); time.sleep(600)
            """;

    @Test
    void theMemoryWatchGoesOnWhileTheHostReadsNothing() throws Exception {
        Process guest = GuestFixture.PID_1.start(Guest.serveCommand(GuestFixture.GUEST));
        Semaphore awake = new Semaphore(1, true);
        FilterInputStream pausable = new FilterInputStream(guest.getInputStream()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                awake.acquireUninterruptibly();
                awake.release();
                return super.read(bytes, offset, length);
            }
        };
        SandboxSpec spec = SandboxSpec.builder().memoryBytes(128 << 20).build();
        try (Sandbox sandbox = Guest.connector("test", spec, guest::destroyForcibly)
                .protections(Protection.requiredByDefault())
                .watchMemory()
                .connect(pausable, guest.getOutputStream())) {
            RunningCommand command = sandbox.start(Command.of("python3", "-c", PROGRAM));
            assertThat(command.readStdout(Duration.ofMinutes(1)).text()).startsWith("up");
            awake.acquire();
            command.stdin().write('\n');

            await().atMost(Duration.ofSeconds(60))
                    .until(() -> guest.descendants()
                            .noneMatch(process ->
                                    process.info().command().orElse("").contains("python")));

            awake.release();
            assertThat(command.result().get().outOfMemory()).isTrue();
        }
    }
}
