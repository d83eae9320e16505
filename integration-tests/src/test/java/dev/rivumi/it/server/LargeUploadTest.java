package dev.rivumi.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.gateway.Model;
import dev.rivumi.it.durability.ChildJvm;
import dev.rivumi.run.Runs;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import okhttp3.Interceptor;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okio.Buffer;
import okio.BufferedSink;
import okio.ForwardingSink;
import okio.Okio;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Many files, and more bytes than either heap, from a real client into a real store. */
class LargeUploadTest {
    private static final int SMALL_BYTES = 500;
    private static final int LARGE_BYTES = 128 << 20;
    /** With 15 the request is at the cap of 2 GiB. */
    private static final int LARGE_FILES = Integer.getInteger("rivumi.test.largeFiles", 3);

    @TempDir
    Path folder;

    @Test
    void passesThroughSmallHeapsAndAfterAnEditOneFileIsUploaded() throws Exception {
        upload(6_000, 1, "-Xmx64m");
    }

    @Test
    @Tag("hosts")
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void soDoTheMostFilesThatARequestMayHave() throws Exception {
        upload(199_980, LARGE_FILES, "-Xmx320m");
    }

    private void upload(int smallFiles, int largeFiles, String heap) throws Exception {
        String state = folder.resolve("state").toString();
        try (ChildJvm server = new ChildJvm(folder, List.of(), List.of(heap), Server.class, state)) {
            ApiFixture.await().until(() -> !server.reports("listening").isEmpty());
            String url = server.reports("listening").get(0).get(0);
            try (ChildJvm client = new ChildJvm(
                    folder,
                    List.of(),
                    List.of(heap),
                    Client.class,
                    url,
                    Integer.toString(smallFiles),
                    Integer.toString(largeFiles))) {
                assertThat(client.finish()).as(client.log() + server.log()).isZero();

                List<List<String>> uploads = client.reports("uploaded");
                assertThat(Long.parseLong(uploads.get(0).get(0))).isLessThan(100);
                assertThat(Long.parseLong(uploads.get(0).get(1)))
                        .isGreaterThan((long) largeFiles * LARGE_BYTES + (long) smallFiles * SMALL_BYTES);
                assertThat(uploads.get(1)).containsExactly("1", Integer.toString("500\n".length() + SMALL_BYTES));
                assertThat(server.log()).doesNotContain("OutOfMemoryError");
            }
            assertThat(server.finish()).isZero();
        }
    }

    static final class Server {
        private Server() {}

        public static void main(String[] arguments) throws IOException {
            try (Rivumi rivumi = Rivumi.builder()
                            .model(Model.openAi("made-up", "unused").withBaseUrl("http://127.0.0.1:1/v1"))
                            .agent(context -> AgentOutcome.of(context.sandbox().run(Command.of("sleep", "600"))))
                            .stateFolder(Path.of(arguments[0]))
                            .maxRunning(1)
                            .drainTimeout(Duration.ZERO)
                            .build();
                    RivumiServer server =
                            RivumiServer.builder(rivumi).key("ann", "key").start()) {
                // It takes the one place, so the large runs are stored and not laid out.
                rivumi.submit(rivumi.request("Wait.").build());
                System.out.println("listening " + server.url());
                System.in.readAllBytes();
            }
        }
    }

    static final class Client implements Interceptor {
        private final AtomicLong calls = new AtomicLong();
        private final AtomicLong bytes = new AtomicLong();

        public static void main(String[] arguments) throws IOException {
            Client counter = new Client();
            int smallFiles = Integer.parseInt(arguments[1]);
            List<Entry> files = new ArrayList<>();
            try (Spool spool = new Spool();
                    Runs runs = RivumiClient.builder(URI.create(arguments[0]), "key")
                            .httpClient(new OkHttpClient.Builder()
                                    .addInterceptor(counter)
                                    .build())
                            .build()) {
                for (int i = 0; i < smallFiles + Integer.parseInt(arguments[2]); i++) {
                    String path = "modules/module-" + i / 100 + "/src/main/java/com/example/File" + i + ".java";
                    files.add(Entry.file(path, false, numbered(spool, i, i < smallFiles ? SMALL_BYTES : LARGE_BYTES)));
                }
                counter.submit(runs, files);
                files.set(7, Entry.file(files.get(7).path(), false, numbered(spool, -1, SMALL_BYTES)));
                counter.submit(runs, files);
            }
        }

        @Override
        public Response intercept(Chain chain) throws IOException {
            if (chain.request().url().encodedPath().equals("/v1/contents")) {
                calls.incrementAndGet();
                try (BufferedSink counting = Okio.buffer(new ForwardingSink(Okio.blackhole()) {
                    @Override
                    public void write(Buffer source, long byteCount) throws IOException {
                        bytes.addAndGet(byteCount);
                        super.write(source, byteCount);
                    }
                })) {
                    chain.request().body().writeTo(counting);
                }
            }
            return chain.proceed(chain.request());
        }

        private void submit(Runs runs, List<Entry> files) {
            runs.submit(runs.request("Work.")
                    .loaded(new Loaded(Tree.of(files), Tree.EMPTY, List.of()))
                    .build());
            System.out.println("uploaded " + calls.getAndSet(0) + " " + bytes.getAndSet(0));
        }

        private static Content numbered(Spool spool, int number, int size) throws IOException {
            byte[] block =
                    ByteBuffer.allocate(Math.min(size, 1 << 16)).putInt(number).array();
            return spool.write(out -> {
                for (int written = 0; written < size; written += block.length) {
                    out.write(block);
                }
            });
        }
    }
}
