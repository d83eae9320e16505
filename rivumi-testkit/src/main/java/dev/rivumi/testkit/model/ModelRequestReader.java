package dev.rivumi.testkit.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Reads HTTP/1.1 requests from a connection. */
final class ModelRequestReader {
    private static final int MAX_LINE_BYTES = 256 << 10;
    private static final int MAX_HEADERS = 1_000;
    private static final int MAX_BODY_BYTES = 1 << 30;

    private ModelRequestReader() {}

    /**
     * @param out where a client that waits for leave to send its body gets it
     * @throws IOException if the client hangs up or does not speak HTTP
     */
    static ModelRequest read(InputStream in, OutputStream out) throws IOException {
        String[] start = line(in).split(" ", -1);
        if (start.length != 3) {
            throw new ProtocolException("This is not a request line.");
        }
        Map<String, List<String>> headers = headers(in);
        if (first(headers, "Expect", "").equalsIgnoreCase("100-continue")) {
            out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(UTF_8));
            out.flush();
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        if (first(headers, "Transfer-Encoding", "").equalsIgnoreCase("chunked")) {
            while (copy(in, line(in).split(";", -1)[0], 16, body) > 0) {
                line(in);
            }
            headers(in);
        } else {
            copy(in, first(headers, "Content-Length", "0"), 10, body);
        }
        return new ModelRequest(start[0], start[1], headers, body.toString(UTF_8));
    }

    private static Map<String, List<String>> headers(InputStream in) throws IOException {
        Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (int i = 0; i < MAX_HEADERS; i++) {
            String line = line(in);
            if (line.isEmpty()) {
                return headers;
            }
            String[] field = line.split(":", 2);
            headers.computeIfAbsent(field[0], name -> new ArrayList<>()).add(field.length == 2 ? field[1].strip() : "");
        }
        throw new ProtocolException("There are too many headers.");
    }

    private static String first(Map<String, List<String>> headers, String name, String fallback) {
        return headers.getOrDefault(name, List.of(fallback)).get(0);
    }

    /** Adds as many bytes to the body as the digits say, and returns that number. */
    private static int copy(InputStream in, String digits, int radix, ByteArrayOutputStream body) throws IOException {
        int length;
        try {
            length = Integer.parseInt(digits.strip(), radix);
        } catch (NumberFormatException e) {
            throw new ProtocolException("A length is not a number.");
        }
        if (length < 0 || length > MAX_BODY_BYTES - body.size()) {
            throw new ProtocolException("The body is too long.");
        }
        byte[] bytes = in.readNBytes(length);
        if (bytes.length < length) {
            throw new EOFException();
        }
        body.writeBytes(bytes);
        return length;
    }

    private static String line(InputStream in) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0 || line.size() == MAX_LINE_BYTES) {
                throw new EOFException("A line has no end.");
            }
            line.write(next);
        }
        return line.toString(UTF_8).stripTrailing();
    }
}
