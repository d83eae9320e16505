package dev.rivumi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.testkit.FakeRuns;
import java.io.IOException;
import java.net.InetAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RivumiServerTest {
    private final RivumiServer.Builder builder = RivumiServer.builder(new FakeRuns());

    @Test
    void doesNotStartWithoutAKey() {
        assertThatThrownBy(builder::start)
                .isInstanceOf(IllegalStateException.class)
                .hasMessageContaining("key(owner, key)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "s3cret\nmore", "s3cret "})
    void refusesAKeyThatCannotBeSentOrIsTakenWithoutShowingIt(String key) {
        builder.key("alice", "s3cret");

        assertThatThrownBy(() -> builder.key("bob", key))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void listensOnLoopbackAndGivesItsPortBack() throws IOException {
        RivumiServer server = builder.key("alice", "k").start();
        builder.port(server.url().getPort());

        assertThat(InetAddress.getByName(server.url().getHost()).isLoopbackAddress())
                .isTrue();
        assertThatThrownBy(builder::start).isInstanceOf(IOException.class).hasMessageContaining("Choose a free port");
        server.close();
        server.close();
        try (RivumiServer next = builder.start()) {
            assertThat(next.url()).isEqualTo(server.url());
        }
    }
}
