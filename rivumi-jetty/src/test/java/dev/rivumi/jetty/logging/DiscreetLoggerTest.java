package dev.rivumi.jetty.logging;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.jetty.server.Handler;
import dev.rivumi.jetty.server.LocalConnector;
import dev.rivumi.jetty.server.Request;
import dev.rivumi.jetty.server.Response;
import dev.rivumi.jetty.server.Server;
import dev.rivumi.jetty.util.Callback;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DiscreetLoggerTest {
    @Test
    void aWarningOfJettysGivesItsPlaceAndNothingOfTheRequest() throws Exception {
        Server server = new Server();
        LocalConnector connector = new LocalConnector(server);
        server.addConnector(connector);
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                throw new IllegalStateException(request.getHeaders().get("Authorization"));
            }
        });
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        PrintStream err = System.err;
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            server.start();
            connector.getResponse("GET /?key=hunter2 HTTP/1.1\r\nHost: a\r\nAuthorization: hunter2\r\n\r\n");
        } finally {
            server.stop();
            System.setErr(err);
        }

        assertThat(log.toString(UTF_8))
                .contains("Jetty warns of java.lang.IllegalStateException at dev.rivumi.jetty.server.")
                .doesNotContain("hunter2");
    }
}
