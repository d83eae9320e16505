package dev.rivumi.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.util.Map;
import java.util.TreeMap;

/** Either end of an HTTP/1.1 connection, byte by byte, so that no library tidies up what a test means to see or send. */
final class Wire implements Closeable {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** A request or a reply. */
    record Message(String firstLine, Map<String, String> headers, String body) {
        int status() {
            return Integer.parseInt(firstLine.substring(9, 12));
        }

        String target() {
            return firstLine.substring(firstLine.indexOf(' ') + 1, firstLine.lastIndexOf(' '));
        }

        JsonNode json() {
            try {
                return JSON.readTree(body);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        String errorCode() {
            return json().at("/error/code").asText();
        }
    }

    final Socket socket;
    final InputStream in;

    Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setSoTimeout(60_000);
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
    }

    Wire write(String text) throws IOException {
        return write(text.getBytes(UTF_8));
    }

    Wire write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return this;
    }

    Wire send(String firstLine, byte[] body, String... headers) throws IOException {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        message.writeBytes(head(firstLine + "\r\nContent-Length: " + body.length, headers));
        message.writeBytes(body);
        return write(message.toByteArray());
    }

    Wire send(String firstLine, String body, String... headers) throws IOException {
        return send(firstLine, body.getBytes(UTF_8), headers);
    }

    Wire sendHead(String firstLine, String... headers) throws IOException {
        return write(head(firstLine, headers));
    }

    Wire reply(int status, String body, String... headers) throws IOException {
        return send("HTTP/1.1 " + status + " X", body, headers);
    }

    Wire beginStream() throws IOException {
        return sendHead("HTTP/1.1 200 OK", "Content-Type: text/event-stream", "Transfer-Encoding: chunked");
    }

    Wire chunk(String text) throws IOException {
        return chunk(text.getBytes(UTF_8));
    }

    /** An empty chunk ends the body. */
    Wire chunk(byte[] bytes) throws IOException {
        return write((Integer.toHexString(bytes.length) + "\r\n" + new String(bytes, ISO_8859_1) + "\r\n")
                .getBytes(ISO_8859_1));
    }

    Wire stream(String events) throws IOException {
        return beginStream().chunk(events).chunk("");
    }

    Message readHead() throws IOException {
        String firstLine = readLine();
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            int colon = line.indexOf(':');
            headers.merge(line.substring(0, colon), line.substring(colon + 1).strip(), (a, b) -> a + "," + b);
        }
        return new Message(firstLine, headers, "");
    }

    /** Reads a whole message, and throws if the connection ends inside it. */
    Message read() throws IOException {
        Message head = readHead();
        return new Message(head.firstLine(), head.headers(), new String(readBody(head), UTF_8));
    }

    byte[] readBody(Message head) throws IOException {
        if (!head.headers().containsKey("Transfer-Encoding")) {
            return readExactly(Integer.parseInt(head.headers().getOrDefault("Content-Length", "0")));
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (byte[] chunk = readChunk(); chunk.length > 0; chunk = readChunk()) {
            body.writeBytes(chunk);
        }
        readLine();
        return body.toByteArray();
    }

    String readChunkText() throws IOException {
        return new String(readChunk(), UTF_8);
    }

    /** Whether the other end closes the connection without another byte. A silent one makes this throw. */
    boolean isCut() throws IOException {
        try {
            return in.readAllBytes().length <= 2; // The line end of the last chunk may be due.
        } catch (SocketException reset) {
            return true;
        }
    }

    /** Copies bytes both ways between this and a port on loopback, until that closes. */
    void joinTo(int port) throws IOException {
        joinTo(new Socket(InetAddress.getLoopbackAddress(), port));
    }

    void joinTo(Socket other) throws IOException {
        try (other;
                socket) {
            StubServer.background(() -> {
                in.transferTo(other.getOutputStream());
                other.shutdownOutput();
            });
            other.getInputStream().transferTo(socket.getOutputStream());
        }
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private byte[] readChunk() throws IOException {
        String size = readLine();
        return readExactly(Integer.parseInt(size.isEmpty() ? readLine() : size, 16));
    }

    private byte[] readExactly(int count) throws IOException {
        byte[] bytes = in.readNBytes(count);
        if (bytes.length < count) {
            throw new EOFException();
        }
        return bytes;
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int c = in.read(); c != '\n'; c = in.read()) {
            if (c < 0) {
                throw new EOFException();
            }
            line.append((char) c);
        }
        return line.toString().strip();
    }

    private static byte[] head(String firstLine, String... headers) {
        return (firstLine + "\r\n" + String.join("\r\n", headers) + (headers.length > 0 ? "\r\n\r\n" : "\r\n"))
                .getBytes(UTF_8);
    }
}
