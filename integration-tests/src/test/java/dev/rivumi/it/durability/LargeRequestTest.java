package dev.rivumi.it.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeRequestTest {
    @Test
    void aRequestLargerThanTheHeapIsStoredReadBackAndRun(@TempDir Path folder) throws Exception {
        try (ChildJvm child =
                new ChildJvm(folder, SmallHost.class, folder.resolve("state").toString())) {
            child.awaitReports("ended", 1);

            assertThat(child.reports("ended")).containsExactly(List.of("unchecked", Long.toString(300L << 20)));
            assertThat(child.finish()).isZero();
        }
    }

    /** Queues 300 MiB of files in a heap of 256 MB, and has another runtime run them. */
    static final class SmallHost {
        private SmallHost() {}

        public static void main(String[] arguments) throws Exception {
            try (SandboxProvider local = Hosts.localOfChild()) {
                Rivumi.Builder host = Hosts.builder(local, "http://127.0.0.1:1/v1")
                        .lease(Duration.ofMinutes(5))
                        .stateFolder(Path.of(arguments[0]));
                String id = enqueue(host, Files.createTempDirectory("files"));
                try (Rivumi rivumi =
                        host.agent(Agent.command("sh", "-c", "cat * | wc -c")).build()) {
                    RunResult result = rivumi.find(id).orElseThrow().await();
                    System.out.println("ended " + result.reason().orElseThrow().id() + " " + result.answer());
                    System.in.read();
                }
            }
        }

        private static String enqueue(Rivumi.Builder host, Path files) throws IOException {
            byte[] content = new byte[3 << 20];
            for (int i = 0; i < 100; i++) {
                content[0] = (byte) i;
                Files.write(files.resolve("f" + i), content);
            }
            try (Rivumi rivumi = host.build()) {
                RunRequest.Builder request =
                        rivumi.request("Count.").directory(files).allow("**");
                return rivumi.submit(request.build()).id();
            }
        }
    }
}
