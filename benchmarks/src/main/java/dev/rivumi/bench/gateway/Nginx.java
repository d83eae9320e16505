package dev.rivumi.bench.gateway;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;

/** A private nginx that passes requests on to a port and streams the replies, over connections that it keeps. */
final class Nginx implements AutoCloseable {
    private static final String CONFIGURATION = """
            daemon off; master_process off; pid nginx.pid; error_log stderr;
            events {}
            http {
              access_log off; keepalive_requests 10000000; client_body_buffer_size 1m;
              client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
              upstream provider { server 127.0.0.1:PROVIDER; keepalive 8; keepalive_requests 10000000; }
              server {
                listen 127.0.0.1:PORT;
                location / {
                  proxy_pass http://provider; proxy_http_version 1.1; proxy_buffering off;
                  proxy_set_header Connection ""; proxy_set_header Authorization "Bearer key";
                }
              }
            }
            """;

    private final int port;
    private final Process process;

    Nginx(String program, Path folder, int providerPort) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Files.writeString(
                folder.resolve("nginx.conf"),
                CONFIGURATION.replace("PROVIDER", "" + providerPort).replace("PORT", "" + port));
        process = new ProcessBuilder(program, "-p", folder.toString(), "-c", "nginx.conf")
                .inheritIO()
                .start();
    }

    Peer connect(int readBytes) throws IOException, InterruptedException {
        for (int tries = 0; ; tries++) {
            try {
                return Peer.connect(port, readBytes);
            } catch (ConnectException notYet) {
                if (tries == 200 || !process.isAlive()) {
                    throw new IOException("nginx did not start.", notYet);
                }
                Thread.sleep(50);
            }
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
