package dev.rivumi.sandbox.guest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** A guest in memory that shakes hands properly and then says whatever a test wants. It has its own copy of the codes. */
final class ScriptedGuest {
    static final int DATA = 1;
    static final int CREDIT = 3;
    static final int ACK = 4;
    static final int READY = 5;
    static final int NEXT = 7;
    static final int EXIT = 8;
    static final int END = 9;
    static final int CONFIGURE = 10;
    static final int RUN = 11;

    /** Called on the host's writing thread, for each frame after the handshake. */
    interface Script {
        void answer(ScriptedGuest guest, int type, int channel);
    }

    final AtomicInteger destroyed = new AtomicInteger();
    final AtomicLong received = new AtomicLong();

    private final BlockingQueue<byte[]> said = new LinkedBlockingQueue<>();
    private final Script script;
    private final ByteBuffer header = ByteBuffer.allocate(8);
    private int toSkip;

    ScriptedGuest(Script script) {
        this.script = script;
    }

    /** Returns a guest that gives one answer to the first request. */
    static ScriptedGuest answering(byte[]... frames) {
        AtomicInteger requests = new AtomicInteger();
        return new ScriptedGuest((guest, type, channel) -> {
            if (requests.getAndIncrement() == 0) {
                guest.say(frames);
            }
        });
    }

    static byte[] frame(int type, int channel, byte[] payload) {
        return ByteBuffer.allocate(8 + payload.length)
                .putInt(type << 24 | payload.length)
                .putInt(channel)
                .put(payload)
                .array();
    }

    static byte[] frame(int type, int channel, int number) {
        return frame(type, channel, ByteBuffer.allocate(4).putInt(number).array());
    }

    /** An empty array ends the stream. */
    void say(byte[]... pieces) {
        for (byte[] piece : pieces) {
            said.add(piece);
        }
    }

    GuestConnector connector() {
        return Guest.connector("scripted", SandboxSpec.builder().build(), destroyed::incrementAndGet)
                .protections(Protection.requiredByDefault());
    }

    Sandbox connect() {
        return connect(Duration.ofSeconds(30));
    }

    Sandbox connect(Duration patience) {
        return connect(connector().patience(patience));
    }

    Sandbox connect(GuestConnector connector) {
        say(("rivumi-guest " + Guest.buildId() + "\n").getBytes(UTF_8));
        return connector.connect(output(), input());
    }

    InputStream output() {
        return new InputStream() {
            private ByteArrayInputStream current = new ByteArrayInputStream(new byte[0]);

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                try {
                    current = current.available() > 0 ? current : new ByteArrayInputStream(said.take());
                } catch (InterruptedException e) {
                    throw new IOException(e);
                }
                return current.read(bytes, offset, length);
            }

            @Override
            public void close() {
                say(new byte[0]);
            }
        };
    }

    OutputStream input() {
        return new OutputStream() {
            @Override
            public void write(byte[] bytes, int offset, int length) {
                received.addAndGet(length);
                for (int i = 0; i < length; i++) {
                    write(bytes[offset + i]);
                }
            }

            @Override
            public void write(int value) {
                if (toSkip > 0) {
                    toSkip--;
                } else if (!header.put((byte) value).hasRemaining()) {
                    toSkip = header.getInt(0) & 0xFFFFFF;
                    hear(header.get(0), header.getInt(4));
                    header.clear();
                }
            }
        };
    }

    private void hear(int type, int channel) {
        if (type == CONFIGURE) {
            say(frame(READY, channel, 15), frame(END, channel, 0));
        } else {
            script.answer(this, type, channel);
        }
    }
}
