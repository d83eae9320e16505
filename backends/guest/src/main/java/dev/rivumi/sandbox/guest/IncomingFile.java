package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The bytes of one file as the guest sends them, a frame at a time. Reading throws {@link SandboxException}. */
final class IncomingFile extends InputStream {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final GuestLink link;
    private final Channel channel;
    private final String path;
    private final long maxBytes;
    private final WaitBudget budget;
    private ByteBuffer piece = NOTHING;
    private long received;
    private int announcedSize;
    private boolean ended;
    private int errno;
    private volatile boolean abandoned;

    IncomingFile(GuestLink link, Channel channel, String path, long maxBytes, WaitBudget budget) {
        this.link = link;
        this.channel = channel;
        this.path = path;
        this.maxBytes = maxBytes;
        this.budget = budget;
    }

    /** Waits until there is something to read. Returns false at the end of the file. */
    boolean awaitBytes() {
        if (!piece.hasRemaining() && !ended && !abandoned) {
            Frame frame = channel.take(budget, Frame.Type.READY, Frame.Type.DATA, Frame.Type.NEXT, Frame.Type.END);
            if (frame.type() == Frame.Type.READY) {
                announcedSize = frame.number();
                if (announcedSize < 0 || announcedSize > maxBytes || received > 0) {
                    throw link.violation("a file's size that is too large or too late");
                }
                frame = channel.take(budget, Frame.Type.DATA, Frame.Type.NEXT, Frame.Type.END);
            }
            take(frame);
        }
        if (abandoned) {
            throw GuestPaths.failure(SandboxException.Kind.FAILED, "read", path, "its stream is closed");
        }
        if (errno == GuestPaths.EFBIG) {
            throw GuestPaths.failure(
                    SandboxException.Kind.LIMIT_EXCEEDED, "read", path, "it is longer than " + maxBytes + " bytes");
        }
        if (errno != 0) {
            throw GuestPaths.failure(errno, "read", path);
        }
        return !ended;
    }

    /** Stops the guest from sending the rest, and makes reads fail. */
    void abandon() {
        abandoned = true;
        channel.close();
    }

    private void take(Frame frame) {
        if (frame.type() == Frame.Type.END) {
            if (!abandoned) {
                throw link.violation("END before the end of a file");
            }
            return;
        }
        if (frame.type() == Frame.Type.NEXT) {
            ended = true;
            errno = frame.number();
            return;
        }
        received += frame.payload().length;
        if (received > maxBytes) {
            throw link.violation("more of a file than was asked for");
        }
        piece = ByteBuffer.wrap(frame.payload());
    }

    @Override
    public int read() {
        return awaitBytes() ? Byte.toUnsignedInt(piece.get()) : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        if (length > 0 && !awaitBytes()) {
            return -1;
        }
        int count = Math.min(length, piece.remaining());
        piece.get(into, offset, count);
        if (!piece.hasRemaining()) {
            channel.recycle(piece.array());
            piece = NOTHING;
        }
        return count;
    }

    /** A large file is read into one array of its announced size, unless it has changed since. */
    @Override
    public byte[] readAllBytes() throws IOException {
        byte[] all = new byte[(int) Math.max(0, announcedSize - received) + piece.remaining()];
        int size = readNBytes(all, 0, all.length);
        if (!awaitBytes()) {
            return size == all.length ? all : Arrays.copyOf(all, size);
        }
        byte[] more = super.readAllBytes();
        return ByteBuffer.allocate(size + more.length).put(all).put(more).array();
    }

    void skipRest() {
        while (awaitBytes()) {
            piece.position(piece.limit());
        }
    }
}
