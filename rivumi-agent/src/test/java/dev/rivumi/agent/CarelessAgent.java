package dev.rivumi.agent;

import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.StandardSocketOptions;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The control of {@link TokenSecrecyTest}: a Java agent that takes none of the bundled one's precautions. */
final class CarelessAgent {
    private CarelessAgent() {}

    public static void main(String[] arguments) throws Exception {
        Path file = Path.of(System.getenv("RIVUMI_TOKEN_FILE"));
        try (InputStream leftOpen = Files.newInputStream(file);
                ServerSocket shared = new ServerSocket()) {
            shared.setOption(StandardSocketOptions.SO_REUSEPORT, true);
            shared.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            ProcessBuilder command = new ProcessBuilder(List.of("sh", "-c", arguments[0])).inheritIO();
            command.environment().put("RIVUMI_GATEWAY_URL", "http://127.0.0.1:" + shared.getLocalPort() + "/v1");
            System.exit(command.start().waitFor());
        }
    }
}
