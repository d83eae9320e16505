package dev.rivumi.it.projects;

import com.sun.net.httpserver.BasicAuthenticator;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rivumi.gateway.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** Serves a folder on loopback to those who know its password, and at {@link #publicUrl} to anyone. */
public final class PrivateRepository implements AutoCloseable {
    private static final String USER = "build";

    private final String password = "made-up-" + UUID.randomUUID();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Path folder;
    private final HttpServer server;

    /** A request for a folder gets its {@code index.html} or {@code index.json}. */
    public PrivateRepository(Path folder) throws IOException {
        this.folder = folder.toAbsolutePath().normalize();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/public/", this::serve);
        server.createContext("/private/", this::serve).setAuthenticator(new BasicAuthenticator("repository") {
            @Override
            public boolean checkCredentials(String user, String given) {
                return user.equals(USER) && given.equals(password);
            }
        });
        server.start();
    }

    public String address() {
        return "127.0.0.1:" + server.getAddress().getPort();
    }

    public String url(String path) {
        return "http://" + address() + "/private/" + path;
    }

    public String publicUrl(String path) {
        return "http://" + address() + "/public/" + path;
    }

    public String password() {
        return password;
    }

    public Route authenticated(Route route) {
        return route.withPassword(USER, () -> password);
    }

    /** Returns the paths that were asked for since the last call. */
    public List<String> takeRequests() {
        List<String> taken = List.copyOf(requests);
        requests.clear();
        return taken;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath().split("/", 3)[2];
            requests.add(path);
            Path named = folder.resolve(path).normalize();
            Optional<Path> file = Stream.of(named, named.resolve("index.html"), named.resolve("index.json"))
                    .filter(candidate -> candidate.startsWith(folder) && Files.isRegularFile(candidate))
                    .findFirst();
            // On a kept connection this server's separate writes would each wait 40 ms for an acknowledgement.
            exchange.getResponseHeaders().set("Connection", "close");
            if (file.isEmpty()) {
                exchange.sendResponseHeaders(404, -1);
                return;
            }
            String tag = "\"" + Files.getLastModifiedTime(file.get()) + "\"";
            exchange.getResponseHeaders().set("ETag", tag);
            if (tag.equals(exchange.getRequestHeaders().getFirst("If-None-Match"))) {
                exchange.sendResponseHeaders(304, -1);
                return;
            }
            exchange.getResponseHeaders().set("Content-Type", type(file.get().toString()));
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(200, head ? -1 : Files.size(file.get()));
            if (!head) {
                Files.copy(file.get(), exchange.getResponseBody());
            }
        }
    }

    private static String type(String name) {
        if (name.endsWith(".html")) {
            return "text/html";
        }
        return name.endsWith(".json") ? "application/json" : "application/octet-stream";
    }
}
