package dev.rivumi.bench.gateway;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Entrance;
import dev.rivumi.gateway.Gateway;
import dev.rivumi.gateway.Route;
import java.net.ServerSocket;
import java.util.List;
import java.util.Random;

/** A download through a route that has a credential to filter, beside the same one straight from the server. */
public final class RouteBenchmark {
    private static final int BLOCK_BYTES = 128 << 10;
    private static final int FILE_BYTES = 64 << 20;

    private RouteBenchmark() {}

    public static void main(String[] args) throws Exception {
        byte[] block = new byte[BLOCK_BYTES];
        new Random(1).nextBytes(block);
        try (ServerSocket repository = Peer.serve(client -> {
                    client.write(Peer.bytes("HTTP/1.1 200 OK\r\nContent-Length: " + FILE_BYTES + "\r\n\r\n"));
                    for (int sent = 0; sent < FILE_BYTES; sent += BLOCK_BYTES) {
                        client.write(block);
                    }
                });
                Gateway gateway = GatewayBenchmark.builder().start();
                Entrance entrance = gateway.openWithoutModel("run", 1, egress(repository));
                Peer routed = new Peer(entrance.connect().socket(), BLOCK_BYTES);
                Peer direct = Peer.connect(repository.getLocalPort(), BLOCK_BYTES)) {
            byte[] request = Peer.bytes("GET /routes/maven/a.jar HTTP/1.1\r\nHost: localhost\r\n\r\n");
            if (routed.call(request) != FILE_BYTES) {
                throw new IllegalStateException("The file did not arrive whole.");
            }
            List<Timings> times = Timings.interleave(40, 40, () -> routed.call(request), () -> direct.call(request));
            Report.rate(
                    "64 MiB download through a route",
                    megabytesPerSecond(times.get(0)),
                    "direct",
                    megabytesPerSecond(times.get(1)),
                    "MB/s",
                    Target.atLeast(1 / 3.0));
        }
    }

    private static Egress egress(ServerSocket repository) {
        return Egress.none()
                .withMaxBytes(Long.MAX_VALUE)
                .withRoute(Route.maven("maven", "http://127.0.0.1:" + repository.getLocalPort())
                        .withPassword("builder", () -> "Xk7-pQz2-Vb9w-Lm4T-c8Ns"));
    }

    private static double megabytesPerSecond(Timings timings) {
        return FILE_BYTES / 1e3 / timings.medianMillis();
    }
}
