package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Moves many files at once, with no round trip for each. */
final class FileTransfer {
    /** How many paths one request names. */
    static final int BATCH = 512;

    /** Lets the guest read ahead of the caller. */
    private static final int READ_AHEAD = 1 << 20;

    private FileTransfer() {}

    static void write(Link link, Iterable<SandboxFile> files) {
        try (Channel channel = link.open(Frame.Type.WRITE, List.of())) {
            Patience patience = link.patience();
            // The guest ends the channel at the first file that it cannot write.
            for (Iterator<SandboxFile> rest = files.iterator(); !channel.hasEnded() && rest.hasNext(); ) {
                Patience.checkInterrupt();
                send(channel, rest.next(), patience);
            }
            channel.sendEof(patience);
            Frame end = channel.take(link.patience(), Frame.Type.END);
            if (end.number() != 0) {
                String path = GuestPaths.decode(end.payload(), 4, end.payload().length - 4);
                throw GuestPaths.failure(end.number(), "write", path);
            }
        }
    }

    private static void send(Channel channel, SandboxFile file, Patience patience) {
        String path = GuestPaths.absolute(file.path());
        Optional<String> target = file.linkTarget();
        if (target.isPresent()) {
            if (GuestPaths.tooLong(target.get())) {
                throw GuestPaths.failure(GuestPaths.ENAMETOOLONG, "write", path);
            }
            channel.send(Frame.Type.LINK, Frame.words(List.of(path, target.get())), patience);
            return;
        }
        ByteBuffer content = file.content();
        List<String> header = List.of(path, Integer.toString(file.mode()), Integer.toString(content.remaining()));
        channel.send(Frame.Type.FILE, Frame.words(header), patience);
        while (content.hasRemaining() && !channel.hasEnded()) {
            channel.send(Frame.Type.DATA, Frame.nextPayload(content), patience);
        }
    }

    static void read(Link link, List<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        if (maxBytesEach < 0) {
            throw new IllegalArgumentException("A cap on bytes must not be negative.");
        }
        link.checkOpen();
        for (int from = 0; from < paths.size(); from += BATCH) {
            List<String> batch = paths.subList(from, Math.min(paths.size(), from + BATCH));
            List<String> request = new ArrayList<>(List.of(Integer.toString(maxBytesEach)));
            batch.forEach(path -> request.add(GuestPaths.absolute(path)));
            try (Channel channel = link.open(Frame.Type.READ, request)) {
                channel.grant(Math.max(READ_AHEAD, link.window()));
                Patience patience = link.patience();
                for (String path : batch) {
                    consumer.accept(path, receive(link, channel, path, maxBytesEach, patience));
                }
                channel.take(patience, Frame.Type.END);
            }
        }
    }

    private static byte[] receive(Link link, Channel channel, String path, int maxBytes, Patience patience) {
        Pieces content = new Pieces();
        while (true) {
            Frame frame = channel.take(patience, Frame.Type.DATA, Frame.Type.NEXT);
            if (frame.type() == Frame.Type.DATA) {
                if (frame.payload().length > maxBytes - content.size()) {
                    throw link.violation("more of a file than was asked for");
                }
                content.add(frame.payload());
            } else if (frame.number() == 0) {
                return content.join();
            } else if (frame.number() == GuestPaths.EFBIG) {
                throw GuestPaths.failure(
                        SandboxException.Kind.LIMIT_EXCEEDED, "read", path, "it is longer than " + maxBytes + " bytes");
            } else {
                throw GuestPaths.failure(frame.number(), "read", path);
            }
        }
    }

    /** A file's bytes, copied once at most unless they come in pieces so small that the pieces would outweigh them. */
    private static final class Pieces {
        private static final int SMALL = 512;

        private final List<byte[]> pieces = new ArrayList<>();
        private int size;

        void add(byte[] piece) {
            size += piece.length;
            int last = pieces.size() - 1;
            if (last >= 0 && pieces.get(last).length < SMALL) {
                byte[] before = pieces.get(last);
                pieces.set(
                        last,
                        ByteBuffer.allocate(before.length + piece.length)
                                .put(before)
                                .put(piece)
                                .array());
            } else {
                pieces.add(piece);
            }
        }

        int size() {
            return size;
        }

        byte[] join() {
            if (pieces.size() == 1) {
                return pieces.get(0);
            }
            ByteBuffer whole = ByteBuffer.allocate(size);
            pieces.forEach(whole::put);
            return whole.array();
        }
    }
}
