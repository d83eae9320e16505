package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The host's side of Firecracker's sockets: as much HTTP as five fixed requests need, and the vsock handshake. */
final class FirecrackerApi {
    private static final int MOST_BYTES = 4096;
    private static final Pattern CONTENT_LENGTH = Pattern.compile("(?im)^content-length: *(\\d{1,9})");

    private final UnixDomainSocketAddress address;
    private final Startup startup;

    FirecrackerApi(UnixDomainSocketAddress address, Startup startup) {
        this.address = address;
        this.startup = startup;
    }

    /** Sends an object of strings, numbers and booleans. */
    void put(String path, Map<String, ?> fields) throws IOException {
        String body = fields.entrySet().stream()
                .map(field -> json(field.getKey()) + ":" + json(field.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
        String request =
                "PUT " + path + " HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: "
                        + body.length() + "\r\n\r\n" + body;
        try (SocketChannel channel = startup.await("Firecracker opened its API", () -> send(address, request))) {
            String answered = "Firecracker answered PUT " + path;
            String head = read(channel, answered, text -> text.indexOf("\r\n\r\n") >= 0);
            if (!head.startsWith("HTTP/1.1 204")) {
                Matcher header = CONTENT_LENGTH.matcher(head);
                int length = header.find() ? Integer.parseInt(header.group(1)) : 0;
                String fault = read(channel, answered, text -> text.length() >= length);
                String status = head.lines().findFirst().orElse("no answer").strip();
                throw startup.failure(
                        Kind.FAILED, "did not start: " + answered + " with " + status + " " + fault + ".");
            }
        }
    }

    /** Connects to a port of the guest. Until the guest listens, Firecracker closes the socket without a word. */
    SocketChannel connect(UnixDomainSocketAddress vsock, int port) throws IOException {
        String what = "its guest listened";
        return startup.await(what, () -> {
            SocketChannel channel = send(vsock, "CONNECT " + port + "\n");
            boolean accepted = false;
            try {
                accepted = channel != null
                        && read(channel, what, text -> text.indexOf("\n") >= 0).matches("OK \\d+\n");
                return accepted ? channel : null;
            } finally {
                if (channel != null && !accepted) {
                    channel.close();
                }
            }
        });
    }

    /** Returns null if nothing listens yet. A request fits a new socket's buffer, so it is sent in one write. */
    private static @Nullable SocketChannel send(UnixDomainSocketAddress address, String request) throws IOException {
        SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            channel.configureBlocking(false);
            if (channel.connect(address) && channel.write(US_ASCII.encode(request)) == request.length()) {
                return channel;
            }
        } catch (IOException ignored) {
            // The caller tries again until its deadline.
        }
        channel.close();
        return null;
    }

    /** Reads until the text is whole, too long or at its end. It goes byte by byte, since the guest's own may follow. */
    private String read(SocketChannel channel, String what, Predicate<StringBuilder> isWhole) throws IOException {
        StringBuilder text = new StringBuilder();
        ByteBuffer next = ByteBuffer.allocate(1);
        return startup.await(what, () -> {
            try {
                while (!isWhole.test(text) && text.length() < MOST_BYTES && channel.read(next.clear()) >= 0) {
                    if (next.position() == 0) {
                        return null;
                    }
                    text.append((char) (next.get(0) & 0xFF));
                }
            } catch (SocketException ignored) {
                // A reset is an end like any other.
            }
            return text.toString();
        });
    }

    private static String json(Object value) {
        if (!(value instanceof String text)) {
            return value.toString();
        }
        return text.chars()
                .mapToObj(c -> c < ' ' || c > '~' || c == '"' || c == '\\'
                        ? "\\u" + HexFormat.of().toHexDigits((char) c)
                        : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }
}
