package dev.rivumi.it.durability;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.SandboxProvider;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LargeRequestTest {
    @Test
    void theLargestRequestIsStoredReadBackAndRunInAHeapThatCannotHoldItTwice(@TempDir Path folder) throws Exception {
        try (ChildJvm child =
                new ChildJvm(folder, SmallHost.class, folder.resolve("state").toString())) {
            child.awaitReports("ended", 1);

            assertThat(child.reports("ended")).containsExactly(List.of("unchecked", "134217728"));
            assertThat(child.finish()).isZero();
        }
    }

    /** Queues 128 MiB of files in a heap of 256 MB, and has another runtime run them. */
    static final class SmallHost {
        private SmallHost() {}

        public static void main(String[] arguments) throws Exception {
            try (SandboxProvider local = Hosts.localOfChild()) {
                Rivumi.Builder host = Hosts.builder(local, "http://127.0.0.1:1/v1")
                        .lease(Duration.ofMinutes(5))
                        .stateFolder(Path.of(arguments[0]));
                String id = enqueue(host);
                try (Rivumi rivumi =
                        host.agent(Agent.command("sh", "-c", "cat * | wc -c")).build()) {
                    RunResult result = rivumi.find(id).orElseThrow().await();
                    System.out.println("ended " + result.reason().orElseThrow().id() + " " + result.answer());
                    System.in.read();
                }
            }
        }

        private static String enqueue(Rivumi.Builder host) {
            try (Rivumi rivumi = host.build()) {
                RunRequest.Builder request = rivumi.request("Count.").allow("**");
                for (int i = 0; i < 128; i++) {
                    request.file(SourceFile.binary("f" + i, new byte[1 << 20]));
                }
                return rivumi.submit(request.build()).id();
            }
        }
    }
}
