package dev.rivumi.sandbox.guest;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;

/** One message of the protocol. docs/guest.md describes it, and wire.h is the other side. */
@SuppressWarnings("ArrayRecordComponent") // Frames are never compared, and their payloads are reused.
record Frame(Type type, int channel, byte[] payload) {
    static final int HEADER = 8;
    static final int MAX_PAYLOAD = 64 << 10;

    /** What a frame costs beyond its payload, so that empty ones cannot fill the heap. */
    private static final int OVERHEAD = 64;

    static final int MAX_COST = MAX_PAYLOAD + OVERHEAD;

    /** Each type's number on the wire, and the sizes in which the guest may send it. */
    enum Type {
        DATA(1, 1, MAX_PAYLOAD),
        EOF(2, 0, 0),
        CREDIT(3, 4, 4),
        ACK(4, 4, 4),
        READY(5, 4, 4),
        STDERR(6, 1, MAX_PAYLOAD),
        NEXT(7, 4, 4),
        EXIT(8, 4, 4),
        END(9, 4, 4 + GuestPaths.MAX_BYTES),
        CONFIGURE(10),
        RUN(11),
        KILL_ALL(12),
        WRITE(13),
        READ(14),
        LIST(15),
        LISTEN(16),
        ACCEPT(17),
        PART(18),
        FILE(19),
        LINK(20),
        CANCEL(21),
        CHANGES(22),
        CONNECT(23),
        INTERRUPT(24),
        RESIZE(25),
        INPUT_CLOSED(26, 4, 4);

        private static final List<Type> ALL = List.of(values());

        private final int code;
        private final int least;
        private final int most;

        Type(int code, int least, int most) {
            this.code = code;
            this.least = least;
            this.most = most;
        }

        /** A type that only the host sends. */
        Type(int code) {
            this(code, 1, 0);
        }
    }

    /**
     * Reads a frame from the guest, checking its header before allocating anything.
     *
     * @param fullPayloads gives an array of the largest size for a frame of a channel
     */
    static Frame read(DataInputStream in, IntFunction<byte[]> fullPayloads) throws IOException {
        long header = in.readLong();
        int code = (int) (header >>> 56);
        int size = (int) (header >>> 32) & 0xFFFFFF;
        Type type = code >= 1 && code <= Type.ALL.size() ? Type.ALL.get(code - 1) : null;
        if (type == null || size < type.least || size > type.most) {
            throw new ProtocolException("a frame of type " + code + " with " + size + " bytes");
        }
        byte[] payload = size == MAX_PAYLOAD ? fullPayloads.apply((int) header) : new byte[size];
        in.readFully(payload);
        return new Frame(type, (int) header, payload);
    }

    /** Writes a frame that holds the buffer's remaining bytes. */
    static void write(ByteBuffer to, Type type, int channel, ByteBuffer payload) {
        to.putInt(type.code << 24 | payload.remaining()).putInt(channel).put(payload);
    }

    /** Returns the payload of a request: strings that each end with NUL. */
    static ByteBuffer words(List<String> words) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String word : words) {
            bytes.writeBytes(GuestPaths.encode(word));
            bytes.write(0);
        }
        return ByteBuffer.wrap(bytes.toByteArray());
    }

    /** Returns the next frame's worth of a buffer, and moves past it. */
    static ByteBuffer nextPayload(ByteBuffer bytes) {
        int size = Math.min(bytes.remaining(), MAX_PAYLOAD);
        ByteBuffer payload = bytes.slice(bytes.position(), size);
        bytes.position(bytes.position() + size);
        return payload;
    }

    /** Returns the number that the payload starts with. */
    int number() {
        return ByteBuffer.wrap(payload).getInt();
    }

    /** Returns how much of its channel's credit it uses. */
    int cost() {
        return payload.length + OVERHEAD;
    }
}
