package dev.rivumi.it.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** G10 for sandboxes that no run has claimed. */
class WarmPoolCrashTest {
    @Test
    void theNextHostReapsAKilledHostsPool(@TempDir Path folder) throws Exception {
        Path state = folder.resolve("state");
        try (SandboxProvider local = Hosts.local(folder);
                ChildJvm child = new ChildJvm(folder, PoolHost.class, state.toString())) {
            Hosts.await().until(() -> Hosts.sandboxIds(local).size() == 3);
            child.kill();
            assertThat(Hosts.sandboxIds(local)).as("control: left behind").hasSize(3);

            try (Rivumi unused =
                    Rivumi.builder().backend(local).stateFolder(state).build()) {
                Hosts.await().until(() -> Hosts.sandboxIds(local).isEmpty());
            }
        }
    }

    static final class PoolHost {
        private PoolHost() {}

        public static void main(String[] arguments) throws IOException {
            try (Rivumi unused = Rivumi.builder()
                    .backend(Hosts.localOfChild())
                    .stateFolder(Path.of(arguments[0]))
                    .environment(Environment.builder().warmSandboxes(3).build())
                    .build()) {
                System.in.read();
            }
        }
    }
}
