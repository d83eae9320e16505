package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** Clients that are slow, endless, malformed or many. */
class HostileClientTest extends GatewayFixture {
    private static final int MIB = 1 << 20;

    @Test
    void aBodyOfExactlyTheCapPassesAndOneDeclaredLargerIsRefusedUnread() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxRequestBytes(1_000)));
        assertThat(call(CHAT, "{}" + " ".repeat(998)).status()).isEqualTo(200);
        assertThat(beginPost(connect(), "Content-Length: 1001").read().errorCode())
                .isEqualTo("request_too_large");
    }

    @Test
    void aClientThatSendsAllOfARefusedBodyFirstStillReadsTheRefusal() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxRequestBytes(1_000)));
        Wire wire = connect();
        assertThat(post(wire, CHAT, " ".repeat(MIB)).read().status()).isEqualTo(413);
        assertThat(post(wire, CHAT, HELLO).read().status()).isEqualTo(200);
    }

    @Test
    void anEndlessBodyIsRefusedAtTheCapAndThenCut() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxRequestBytes(MIB)));
        Wire wire = beginPost(connect(), "Transfer-Encoding: chunked");

        assertThatIOException().isThrownBy(() -> {
            while (true) {
                wire.chunk(new byte[64 << 10]);
            }
        });
        assertThat(eventCodes()).containsExactly("request_too_large");
        assertThat(account.requests()).isZero();
    }

    @Test
    void aBodyThatTricklesOrStopsIsGivenUpOn() throws Exception {
        start(builder().limits(GatewayLimits.defaults().withIdleTimeout(Duration.ofSeconds(1))));
        Wire stopped = beginPost(connect(), "Content-Length: 100").write("{");
        Wire silent = connect().write("POST /v1/chat");
        Wire trickling = beginPost(connect(), "Content-Length: 1000000");

        assertThatIOException().isThrownBy(() -> {
            while (trickling.write(" ").in.available() == 0) {
                Thread.sleep(20);
            }
            throw new IOException(trickling.read().errorCode());
        });
        assertThat(stopped.isCut() && silent.isCut()).isTrue();
        assertThat(account.requests()).isZero();
    }

    @Test
    void malformedHttpIsRefusedAndTheGatewayCarriesOn() throws IOException {
        List<String> requests = List.of(
                "\u0016\u0003\u0001garbage\r\n\r\n",
                "POST /v1/responses HTTP/1.1\r\nHost: x\r\nContent-Length: 2\r\nTransfer-Encoding: chunked\r\n\r\n",
                "POST /v1/responses HTTP/1.1\r\nHost: x\r\nContent-Length: -2\r\n\r\n",
                "POST /%zz HTTP/1.1\r\nHost: x\r\n\r\n",
                "GET / HTTP/1.1\r\nHost: x\r\nBig: " + "x".repeat(20_000) + "\r\n\r\n");
        for (String request : requests) {
            assertThat(connect().write(request).readHead().status()).isBetween(400, 505);
        }
        assertThat(call(CHAT, HELLO).status()).isEqualTo(200);
    }

    @Test
    void aClientThatStopsReadingStopsTheProviderAndIsCut() throws IOException {
        start(builder()
                .limits(GatewayLimits.defaults()
                        .withIdleTimeout(Duration.ofSeconds(2))
                        .withMaxReplyBytes(Long.MAX_VALUE)));
        AtomicLong sent = new AtomicLong();
        String batch = DELTA.replace("Hi", "x".repeat(60_000));
        provider.answer = (request, wire) -> {
            wire.beginStream();
            while (true) {
                wire.chunk(batch);
                sent.addAndGet(batch.length());
            }
        };

        post(connect(), CHAT, STREAMED);

        eventually(() -> account.outputTokens() > 0);
        assertThat(account.providerFailure()).isEmpty();
        assertThat(sent.get()).as("no more than the kernel's socket buffers").isLessThan(100L * MIB);
    }

    @Test
    void thousandsOfIdleConnectionsDisplaceEachOtherAndNoRun() throws IOException {
        Wire stream = openStalledStream(connect());
        List<Wire> idle = new ArrayList<>();
        for (int i = 0; i < 2 * 1_024; i++) {
            idle.add(connect().write("POST /v1/"));
        }

        assertThat(idle.get(0).isCut()).isTrue();
        openStalledStream(connect());
        provider.connections.get(0).getOutputStream().write("e\r\ndata: [DONE]\n\n\r\n".getBytes(UTF_8));
        assertThat(stream.readChunkText()).isEqualTo(DONE);
    }

    @Test
    void aRunAtItsCapOfCallsStarvesNoOther() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxConnectionsPerRun(20)));
        for (int i = 0; i < 20; i++) {
            openStalledStream(connect());
        }
        assertThat(call(CHAT, HELLO).errorCode()).isEqualTo("too_many_calls");

        beginRun(10, Long.MAX_VALUE);
        openStalledStream(connect());
    }

    @Test
    void whatOneRunSendsAtOnceIsCappedAndFreedAgain() throws IOException {
        start(builder().limits(GatewayLimits.defaults().withMaxRequestBytes(3 * MIB)));
        String large = "{}" + " ".repeat(2 * MIB);
        List<Wire> wires = new ArrayList<>();
        for (int i = 0; i < 2; i++) {
            Wire wire = beginPost(connect(), "Content-Length: " + (large.length() + 1));
            StubServer.background(() -> wire.write(large));
            wires.add(wire);
        }
        eventually(() -> eventCodes().contains("too_much_at_once"));

        for (Wire wire : wires) {
            wire.close();
        }
        eventually(() -> {
            try {
                return call(CHAT, large).status() == 200;
            } catch (IOException refusedWhileSending) {
                return false;
            }
        });
    }

    @Test
    void refusalsCannotFloodTheListenerAndItsFailureHarmsNothing() throws IOException {
        start(builder().listener(event -> {
            events.add(event);
            if (events.size() == 1) {
                throw new IllegalStateException("expected by the test");
            }
        }));
        Wire wire = connect(gateway.openForAgent(runId(), 1, Egress.none()));
        for (int i = 0; i < 1_000 + 10; i++) {
            assertThat(post(wire, CHAT, "{'n':2}").read().status()).isEqualTo(400);
        }
        assertThat(eventCodes()).hasSize(1_000 + 1).endsWith("too_many_refusals");
    }

    private Wire beginPost(Wire wire, String framing) throws IOException {
        return wire.sendHead("POST " + CHAT + " HTTP/1.1", "Host: x", "Authorization: Bearer " + token, framing);
    }
}
