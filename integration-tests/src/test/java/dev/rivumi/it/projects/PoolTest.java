package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PoolTest extends ProjectFixture {
    @Test
    void fiftyClaimsAtOnceOnAPoolOfFiveGetFiftyCleanSandboxesWithoutEgress(@TempDir Path state) throws Exception {
        String connect =
                "bash -c 'echo 2>/dev/null >/dev/tcp/" + repository.address().replace(':', '/') + "'";
        onHost(connect);
        Environment pooled = Environment.builder().warmSandboxes(5).build();
        ExecutorService threads = Executors.newFixedThreadPool(50);
        try (SandboxProvider local = SandboxProviders.load("local", Map.of("state", state.toString()))) {
            try (Rivumi rivumi =
                    Rivumi.builder().backend(local).environment(pooled).build()) {
                await().during(Duration.ofSeconds(1)).until(() -> ids(local).size() == 5);
                List<String> warm = ids(local);
                CyclicBarrier together = new CyclicBarrier(50);
                Callable<String> claim = () -> {
                    together.await();
                    try (Sandbox sandbox = rivumi.openSandbox()) {
                        String marker = "marker-" + UUID.randomUUID();
                        String seen = output(
                                sandbox,
                                "for d in . ~ /tmp; do touch $d/" + marker + "; ls -A $d; done; " + connect
                                        + " || echo denied");
                        assertThat(seen.lines()).containsExactly(marker, marker, marker, "denied");
                        return sandbox.id();
                    }
                };

                Set<String> claimed = new HashSet<>();
                for (Future<String> id : threads.invokeAll(Collections.nCopies(50, claim))) {
                    claimed.add(id.get());
                }

                assertThat(claimed).hasSize(50).containsAnyElementsOf(warm);
                await().untilAsserted(() -> assertThat(ids(local)).hasSize(5).doesNotContainAnyElementsOf(claimed));
            }
            assertThat(ids(local)).isEmpty();
        } finally {
            threads.shutdownNow();
        }
    }

    private static List<String> ids(SandboxProvider provider) {
        return provider.list(Map.of()).orElseThrow().stream()
                .map(SandboxInfo::id)
                .toList();
    }
}
