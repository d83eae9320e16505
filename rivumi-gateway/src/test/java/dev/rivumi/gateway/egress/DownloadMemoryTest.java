package dev.rivumi.gateway.egress;

import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class DownloadMemoryTest {
    @Test
    void aSandboxThatHasTakenTheSharedPlacesWaitsAndStarvesNoOther() throws IOException {
        DownloadMemory memory = new DownloadMemory(1 << 20, Duration.ofMinutes(1));
        List<DownloadMemory.Permit> places = new ArrayList<>();
        for (int i = 0; i < 8 + 4; i++) {
            places.add(memory.take("greedy", () -> false));
        }
        for (int i = 0; i < 8; i++) {
            memory.take("other", () -> false);
        }
        for (String sandbox : List.of("greedy", "other")) {
            assertThatIOException()
                    .isThrownBy(() -> memory.take(sandbox, () -> false))
                    .withMessageContaining("Too many downloads");
        }

        CompletableFuture<Boolean> waiting = new CompletableFuture<>();
        CompletableFuture<Void> freed = waiting.thenRunAsync(places.get(0)::close);
        memory.take("other", () -> waiting.complete(true) || waiting.isDone());

        freed.join();
        assertThatIOException().isThrownBy(() -> memory.take("greedy", () -> false));
    }
}
