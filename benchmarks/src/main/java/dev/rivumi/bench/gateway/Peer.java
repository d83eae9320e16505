package dev.rivumi.bench.gateway;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Locale;

/** Either end of an HTTP connection, doing as little as it can, so that what lies between two of them shows. */
final class Peer implements Closeable {
    /** Answers one request, whose body has been read. */
    @FunctionalInterface
    interface Answer {
        void to(Peer client) throws IOException, InterruptedException;
    }

    private final Socket socket;
    private final InputStream in;
    private final byte[] scratch;

    Peer(Socket socket, int readBytes) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        this.in = new BufferedInputStream(socket.getInputStream());
        this.scratch = new byte[readBytes];
    }

    static Peer connect(int port, int readBytes) throws IOException {
        return new Peer(new Socket(InetAddress.getLoopbackAddress(), port), readBytes);
    }

    /** Starts a server on loopback with a thread for each connection. */
    static ServerSocket serve(Answer answer) throws IOException {
        ServerSocket listener = new ServerSocket(0, 1_024, InetAddress.getLoopbackAddress());
        repeatUntilClosed(() -> {
            Peer client = new Peer(listener.accept(), 8 << 10);
            repeatUntilClosed(() -> {
                client.readMessage("");
                answer.to(client);
            });
        });
        return listener;
    }

    static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Sends a request, reads all of a successful reply, and returns the size of its body. */
    long call(byte[] request) throws IOException {
        write(request);
        return readMessage("HTTP/1.1 200");
    }

    long readMessage(String expectedStart) throws IOException {
        String first = readLine();
        if (!first.startsWith(expectedStart)) {
            throw new IllegalStateException("Unexpected reply: " + first);
        }
        long length = 0;
        boolean chunked = false;
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            String header = line.toLowerCase(Locale.ROOT);
            chunked |= header.startsWith("transfer-encoding:");
            if (header.startsWith("content-length:")) {
                length =
                        Long.parseLong(header.substring(header.indexOf(':') + 1).strip());
            }
        }
        skip(length);
        for (long size = chunked ? 1 : 0; size > 0; length += size) {
            size = Long.parseLong(readLine(), 16);
            skip(size + 2);
        }
        return length;
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }

    private void skip(long count) throws IOException {
        for (long left = count; left > 0; ) {
            int read = in.read(scratch, 0, (int) Math.min(left, scratch.length));
            if (read < 0) {
                throw new EOFException();
            }
            left -= read;
        }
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

    private interface Step {
        void run() throws IOException, InterruptedException;
    }

    private static void repeatUntilClosed(Step step) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    step.run();
                }
            } catch (IOException | InterruptedException closed) {
                // The other end has left, or the benchmark is over.
            }
        });
        thread.setDaemon(true);
        thread.start();
    }
}
