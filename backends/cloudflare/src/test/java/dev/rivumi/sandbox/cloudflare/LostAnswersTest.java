package dev.rivumi.sandbox.cloudflare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okio.Buffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("cloudflare")
class LostAnswersTest {
    /** Lets every request take effect, but spoils the first answer to each. */
    private static final class LossyNetwork extends Dispatcher {
        private final Set<String> seen = ConcurrentHashMap.newKeySet();

        @Override
        public MockResponse dispatch(RecordedRequest request) {
            boolean first = seen.add(request.getRequestLine());
            MockResponse.Builder answer = forward(request);
            if (!first) {
                return answer.build();
            }
            return request.getTarget().contains("/output/")
                    ? answer.onResponseBody(SocketEffect.ShutdownConnection.INSTANCE)
                            .build()
                    : new MockResponse.Builder().code(502).build();
        }

        private static MockResponse.Builder forward(RecordedRequest request) {
            boolean hasBody = request.getMethod().startsWith("P");
            Request forwarded = new Request.Builder()
                    .url(StandIn.get("plain") + request.getTarget())
                    .headers(request.getHeaders())
                    .method(request.getMethod(), hasBody ? RequestBody.create(request.getBody(), null) : null)
                    .removeHeader("Accept-Encoding")
                    .build();
            try (Response response = StandIn.HTTP.newCall(forwarded).execute()) {
                return new MockResponse.Builder()
                        .code(response.code())
                        .setHeader("Content-Type", response.header("Content-Type", "text/plain"))
                        .body(new Buffer().write(response.body().bytes()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Test
    void everyCallCanLoseItsAnswerAndStillOneSandboxGetsEachByteOnce() throws IOException {
        byte[] bytes = new byte[200_000];
        new Random(1).nextBytes(bytes);
        int starts = StandIn.starts().size();

        try (MockWebServer network = new MockWebServer()) {
            network.setDispatcher(new LossyNetwork());
            network.start(InetAddress.getLoopbackAddress(), 0);
            try (SandboxProvider provider =
                            StandIn.provider("plain", Map.of("url", "http://127.0.0.1:" + network.getPort()));
                    Sandbox sandbox = provider.create(SandboxSpec.builder().build())) {
                assertThat(sandbox.run(Command.of("cat").withStdin(bytes))
                                .stdout()
                                .bytes())
                        .isEqualTo(bytes);
            }
        }

        assertThat(StandIn.starts()).hasSize(starts + 1);
        assertThat(StandIn.running()).doesNotContain(StandIn.newest());
    }
}
