package dev.rivumi.git.speed;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class ParallelWorkTest {
    @Test
    void anInterruptOfTheCallerStopsAWorkerThatIsStillBusy() {
        assumeTrue(Runtime.getRuntime().availableProcessors() > 1);
        Thread caller = Thread.currentThread();
        CountDownLatch busy = new CountDownLatch(1);

        assertThatThrownBy(() -> ParallelWork.run(List.of(1, 2), 1, items -> {
                    if (Thread.currentThread().equals(caller)) {
                        await(busy);
                        caller.interrupt();
                    } else {
                        busy.countDown();
                        await(new CountDownLatch(1));
                    }
                }))
                .satisfies(failure -> assertThat(Thread.interrupted()).isTrue())
                .isInstanceOf(InterruptedIOException.class);
    }

    private static void await(CountDownLatch latch) throws IOException {
        try {
            if (!latch.await(20, SECONDS)) {
                throw new IOException("Nothing ended the wait.");
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
    }
}
