package dev.rivumi.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.rivumi.request.RunRequest;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class InterruptedSubmitTest extends SharedStoreFixture {
    @Test
    void saysThatItWasInterruptedAndKeepsTheFlag() throws Exception {
        Rivumi rivumi = start(host(FIXER).maxRunning(0));
        RunRequest request = request(rivumi).build();
        Thread ahead = new Thread(new FutureTask<>(() -> rivumi.submit(request)));
        FutureTask<String> submit = new FutureTask<>(
                () -> catchThrowable(() -> rivumi.submit(request)).getMessage() + Thread.interrupted());
        Thread behind = new Thread(submit);

        try (Connection other = database.connect();
                Statement lock = other.createStatement()) {
            lock.execute("BEGIN IMMEDIATE");
            ahead.start();
            await().until(() -> isIn(ahead, "write"));
            behind.start();
            await().until(() -> isIn(behind, "write") && behind.getState() == Thread.State.TIMED_WAITING);
            behind.interrupt();

            assertThat(submit.get())
                    .contains("was interrupted")
                    .doesNotContain("busy")
                    .endsWith("true");
        }
        ahead.join();
    }

    private static boolean isIn(Thread thread, String method) {
        return Arrays.stream(thread.getStackTrace())
                .anyMatch(frame -> frame.getClassName().endsWith("Database")
                        && frame.getMethodName().equals(method));
    }
}
