package dev.rivumi.it.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.Headers;

/** A call over a bare socket, for what an HTTP library will not do. */
final class RawCall implements AutoCloseable {
    private final Socket socket;
    private final String method;
    private final String path;

    RawCall(URI server, String method, String target, String... headers) throws IOException {
        this.method = method;
        path = target.replaceAll("\\?.*", "");
        socket = new Socket();
        socket.setReceiveBufferSize(16 << 10);
        socket.connect(new InetSocketAddress(server.getHost(), server.getPort()));
        socket.setSoTimeout(120_000);
        send(method + " " + target + " HTTP/1.1\r\nHost: localhost\r\n"
                + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n");
    }

    RawCall send(String text) throws IOException {
        socket.getOutputStream().write(text.getBytes(UTF_8));
        return this;
    }

    RawCall sendChunk(String ascii) throws IOException {
        return send(Integer.toHexString(ascii.length()) + "\r\n" + ascii + "\r\n");
    }

    boolean answered() throws IOException {
        return socket.getInputStream().available() > 0;
    }

    String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next; (next = socket.getInputStream().read()) != '\n'; line.append((char) next)) {
            if (next < 0) {
                throw new EOFException();
            }
        }
        return line.toString().strip();
    }

    /** Reads the status and headers alone. */
    HttpReply head() throws IOException {
        int status = Integer.parseInt(line().substring(9, 12));
        Headers.Builder headers = new Headers.Builder();
        for (String line = line(); !line.isEmpty(); line = line()) {
            headers.add(line);
        }
        return new HttpReply(status, headers.build(), "");
    }

    /** Reads an answer of a declared length, and holds it to the description. */
    HttpReply answer() throws IOException {
        HttpReply head = head();
        byte[] body = socket.getInputStream()
                .readNBytes(Integer.parseInt(head.headers().get("Content-Length")));
        HttpReply answer = new HttpReply(head.status(), head.headers(), new String(body, UTF_8));
        Description.check(method, path, answer);
        return answer;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
