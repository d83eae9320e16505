package dev.rivumi.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.api.Test;

class EntranceTest extends GatewayFixture {
    @Test
    void servesItsOwnRunAndRefusesAnothersToken() throws IOException {
        Entrance entrance = start(builder()).openForAgent(runId(), 1, Egress.none());
        Wire wire = connect(entrance);
        assertThat(post(wire, CHAT, HELLO).read().status()).isEqualTo(200);
        assertThat(post(wire, CHAT, HELLO).read().status()).isEqualTo(200);

        beginRun(10, Long.MAX_VALUE);
        assertThat(post(connect(entrance), CHAT, HELLO).read().body()).contains("another run");
        assertThat(account.requests()).isZero();
        assertThat(events.get(2).runId()).isEqualTo("run-1");
    }

    @Test
    void anEntranceWithoutTheModelRefusesEvenAGoodToken() throws IOException {
        Entrance entrance = start(builder()).openWithoutModel(runId(), 1, Egress.none());
        assertThat(post(connect(entrance), CHAT, HELLO).read().errorCode()).isEqualTo("no_model_access");
        assertThat(provider.requests).isEmpty();
    }

    @Test
    void closingCutsAndSettlesTheAttemptsStreamsAndNoOthers() throws IOException {
        Entrance entrance = start(builder()).openForAgent(runId(), 1, Egress.none());
        InMemoryLedger.Account first = account;
        Wire inside = openStalledStream(connect(entrance));
        Wire beside = openStalledStream(connect());
        Wire idle = connect(entrance);
        beginRun(10, Long.MAX_VALUE);
        Wire neighbour = connect(gateway.openForAgent(runId(), 1, Egress.none()));

        entrance.close();

        assertThat(inside.isCut() && beside.isCut() && idle.isCut()).isTrue();
        eventually(() -> first.outputTokens() == 2 * 16_384);
        assertThat(first.providerFailure()).isEmpty();
        assertThatIOException().isThrownBy(entrance::connect);
        openStalledStream(neighbour);
    }

    @Test
    void capsOpenConnectionsAndFreesThePlaceOfAClosedOne() throws IOException {
        Entrance entrance = start(builder().limits(GatewayLimits.defaults().withMaxConnectionsPerRun(2)))
                .openForAgent(runId(), 1, Egress.none());
        Wire first = connect(entrance);
        connect(entrance);

        assertThatIOException().isThrownBy(entrance::connect).withMessageContaining("withMaxConnectionsPerRun");
        assertThat(eventCodes()).containsExactly("too_many_connections");

        first.close();
        eventually(() -> {
            try {
                return post(connect(entrance), CHAT, HELLO).read().status() == 200;
            } catch (IOException stillFull) {
                return false;
            }
        });
    }

    @Test
    void closingTheGatewaySettlesItsCallsAndLeavesNoThreadOrPort() throws IOException {
        Entrance entrance = start(builder()).openForAgent(runId(), 1, Egress.none());
        Wire stream = openStalledStream(connect(entrance));
        assertThat(gatewayThreads()).isPositive();

        gateway.close();

        assertThat(stream.isCut()).isTrue();
        assertThat(account.outputTokens()).isEqualTo(16_384);
        eventually(() -> gatewayThreads() == 0);
        assertThatIOException().isThrownBy(entrance::connect);
    }

    @Test
    void aPortInUseIsAClearErrorThatLeavesNoThread() {
        InetSocketAddress taken = new InetSocketAddress(InetAddress.getLoopbackAddress(), provider.port());
        assertThatIOException()
                .isThrownBy(() -> builder().address(taken).start())
                .withMessageContaining("Choose a free port");
        eventually(() -> gatewayThreads() == 0);
    }

    private static long gatewayThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(?i)(rivumi-gateway|qtp|.*scheduler).*"))
                .count();
    }
}
