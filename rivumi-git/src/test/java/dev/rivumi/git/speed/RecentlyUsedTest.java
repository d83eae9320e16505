package dev.rivumi.git.speed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RecentlyUsedTest {
    private final AtomicLong now = new AtomicLong();
    private final RecentlyUsed<String, String> recent =
            new RecentlyUsed<>(new RecentlyUsed.Bounds(3, 10, 100, Duration.ofNanos(50)), now::get);

    @Test
    void theLeastRecentlyUsedGoesFirst() {
        List.of("a", "b", "c").forEach(key -> recent.put(key, key, 1, 1));
        recent.find("a");
        recent.put("d", "d", 1, 1);

        assertThat(recent.newestFirst(key -> true)).containsExactly("d", "a", "c");
    }

    @Test
    void filesAndBytesAreBoundedButTheNewestStays() {
        recent.put("a", "a", 1, 1);
        recent.put("b", "b", 10, 1);
        assertThat(recent.find("a")).isEmpty();

        recent.put("c", "c", 0, 101);
        assertThat(recent.find("b")).isEmpty();
        assertThat(recent.find("c")).isPresent();
    }

    @Test
    void anIdleValueGoes() {
        recent.put("a", "a", 1, 1);
        recent.put("b", "b", 1, 1);
        now.addAndGet(50);
        recent.find("b");
        now.incrementAndGet();

        assertThat(recent.find("b")).isPresent();
        assertThat(recent.newestFirst(key -> true)).containsExactly("b");
    }
}
