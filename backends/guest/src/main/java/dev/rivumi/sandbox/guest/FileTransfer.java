package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Moves many files at once, with no round trip for each. */
final class FileTransfer {
    /** How many paths one request names. */
    static final int BATCH = 512;

    private FileTransfer() {}

    static void write(GuestLink link, Iterable<SandboxFile> files) {
        try (Channel channel = link.open(Frame.Type.WRITE, List.of())) {
            WaitBudget budget = link.newBudget();
            // The guest ends the channel at the first file that it cannot write.
            for (Iterator<SandboxFile> rest = files.iterator(); !channel.hasEnded() && rest.hasNext(); ) {
                SandboxThreads.checkInterrupt();
                send(channel, rest.next(), budget);
            }
            finish(link, channel, budget);
        }
    }

    /** No file is as long as the size that is announced, so it is complete only when the guest is told so. */
    static void write(GuestLink link, String path, InputStream content) {
        String absolute = GuestPaths.absolute(path);
        try (Channel channel = link.open(Frame.Type.WRITE, List.of())) {
            WaitBudget budget = link.newBudget();
            send(channel, header(absolute, 0644, Long.MAX_VALUE), new byte[Frame.MAX_PAYLOAD], content, budget);
            finish(link, channel, budget);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void finish(GuestLink link, Channel channel, WaitBudget budget) {
        channel.sendEof(budget);
        Frame end = channel.take(link.newBudget(), Frame.Type.END);
        if (end.number() != 0) {
            String path = GuestPaths.decode(end.payload(), 4, end.payload().length - 4);
            throw GuestPaths.failure(end.number(), "write", path);
        }
    }

    private static void send(Channel channel, SandboxFile file, WaitBudget budget) {
        String path = GuestPaths.absolute(file.path());
        Optional<String> target = file.linkTarget();
        if (target.isPresent()) {
            if (GuestPaths.tooLong(target.get())) {
                throw GuestPaths.failure(GuestPaths.ENAMETOOLONG, "write", path);
            }
            channel.send(Frame.Type.LINK, Frame.words(List.of(path, target.get())), budget);
            return;
        }
        try (InputStream content = file.open()) {
            byte[] piece = new byte[(int) Math.min(Frame.MAX_PAYLOAD - 1, file.size()) + 1];
            send(channel, header(path, file.mode(), file.size()), piece, content, budget);
        } catch (IOException e) {
            // Closing the channel makes the guest remove what it has of the file.
            throw new UncheckedIOException(e);
        }
    }

    private static ByteBuffer header(String path, int mode, long size) {
        return Frame.words(List.of(path, Integer.toString(mode), Long.toString(size)));
    }

    private static void send(Channel channel, ByteBuffer header, byte[] piece, InputStream content, WaitBudget budget)
            throws IOException {
        // An empty file is complete once it is announced, so the source is tried first.
        int length = content.readNBytes(piece, 0, piece.length);
        channel.send(Frame.Type.FILE, header, budget);
        for (; length > 0 && !channel.hasEnded(); length = content.readNBytes(piece, 0, piece.length)) {
            SandboxThreads.checkInterrupt();
            channel.send(Frame.Type.DATA, ByteBuffer.wrap(piece, 0, length), budget);
        }
    }

    static InputStream open(GuestLink link, String path, long maxBytes) {
        checkCap(maxBytes);
        Channel channel = request(link, List.of(path), maxBytes);
        try {
            IncomingFile file = new IncomingFile(link, channel, path, maxBytes, link.newBudget());
            file.awaitBytes();
            return new FilterInputStream(file) {
                @Override
                public void close() {
                    file.abandon();
                }
            };
        } catch (RuntimeException e) {
            channel.close();
            throw e;
        }
    }

    static void stream(GuestLink link, List<String> paths, long maxBytesEach, Sandbox.ContentConsumer consumer) {
        checkCap(maxBytesEach);
        link.checkOpen();
        for (int from = 0; from < paths.size(); from += BATCH) {
            List<String> batch = paths.subList(from, Math.min(paths.size(), from + BATCH));
            try (Channel channel = request(link, batch, maxBytesEach)) {
                WaitBudget budget = link.newBudget();
                for (String path : batch) {
                    IncomingFile file = new IncomingFile(link, channel, path, maxBytesEach, budget);
                    file.awaitBytes(); // A file that cannot be opened never reaches the consumer.
                    consumer.accept(path, file);
                    file.skipRest();
                }
                channel.take(budget, Frame.Type.END);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static Channel request(GuestLink link, List<String> paths, long maxBytesEach) {
        List<String> request = new ArrayList<>(List.of(Long.toString(maxBytesEach)));
        paths.forEach(path -> request.add(GuestPaths.absolute(path)));
        Channel channel = link.open(Frame.Type.READ, request);
        try {
            channel.readAhead();
            return channel;
        } catch (SandboxException e) {
            channel.close();
            throw e;
        }
    }

    private static void checkCap(long maxBytes) {
        if (maxBytes < 0) {
            throw new IllegalArgumentException("A cap on bytes must not be negative.");
        }
    }
}
