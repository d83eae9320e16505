package dev.rivumi.runtime.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class HeapBudgetTest {
    @Test
    void onlyOneRunAtATimeMayOverdrawAndTheNextWaitsForIt() throws Exception {
        HeapBudget budget = new HeapBudget(1_000);
        HeapBudget.Share first = budget.take(500);
        HeapBudget.Share second = budget.take(500);
        FutureTask<Boolean> waiting = new FutureTask<>(() -> second.addChange(100));
        Thread thread = new Thread(waiting);

        assertThat(first.addChange(100)).isTrue();
        thread.start();
        await().until(() -> thread.getState() == Thread.State.WAITING);
        assertThat(first.addChange(150)).isTrue();
        assertThat(first.addChange(1)).isFalse();
        first.close();

        assertThat(waiting.get()).isTrue();
        assertThat(budget.freeBytes()).isEqualTo(100);
    }
}
