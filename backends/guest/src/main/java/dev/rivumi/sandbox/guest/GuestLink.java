package dev.rivumi.sandbox.guest;

import static dev.rivumi.sandbox.internal.ByteStreams.closeQuietly;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.ByteStreams;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The byte stream to one guest, shared by channels. Its reader never waits for anything but the stream, because credit
 * bounds what each channel can be sent. Any frame that an honest guest would not send ends the sandbox.
 */
final class GuestLink {
    private static final String GREETING = "rivumi-guest ";

    private final String id;
    private final Duration maxWait;
    private final DestroyHook destroyHook;
    private final GuestFailures failures;
    private final InputStream in;
    private final OutputStream out;
    private final int window;
    private final boolean directPipes;
    private final OutgoingFrames outgoing;
    private final Map<Integer, Channel> channels = new ConcurrentHashMap<>();
    private final Set<Closeable> dependants = ConcurrentHashMap.newKeySet();
    private final AtomicInteger lastChannel = new AtomicInteger();
    private final AtomicBoolean diagnosing = new AtomicBoolean();
    private final AtomicReference<@Nullable SandboxException> ending = new AtomicReference<>();

    GuestLink(
            String id,
            Duration maxWait,
            int window,
            boolean directPipes,
            DestroyHook destroyHook,
            GuestFailures failures,
            InputStream in,
            OutputStream out) {
        this.id = id;
        this.maxWait = maxWait;
        this.destroyHook = destroyHook;
        this.failures = failures;
        this.in = in;
        this.out = out;
        this.window = window;
        this.directPipes = directPipes;
        this.outgoing = new OutgoingFrames(window, !directPipes);
    }

    void start() {
        spawn("reader", this::read);
        if (directPipes) {
            spawn("writer", this::write); // The handshake then waits in the pipe for the guest to start.
        }
    }

    /** Starts a thread that belongs to this sandbox. */
    Thread spawn(String role, Runnable work) {
        return SandboxThreads.start("rivumi-guest-" + role + "-" + id, work);
    }

    WaitBudget newBudget() {
        return new WaitBudget(maxWait);
    }

    Duration maxWait() {
        return maxWait;
    }

    /** Opens a channel with a request, which is split over frames if it is long. */
    Channel open(Frame.Type type, List<String> words) {
        SandboxThreads.checkInterrupt();
        ByteBuffer request = Frame.words(words);
        Channel channel =
                new Channel(this, lastChannel.updateAndGet(last -> last == Integer.MAX_VALUE ? 1 : last + 1), type);
        if (channels.putIfAbsent(channel.id(), channel) != null) {
            return open(type, words); // The ids have wrapped round to one that is still in use.
        }
        WaitBudget sending = newBudget();
        boolean begun = false;
        try {
            for (; request.remaining() > Frame.MAX_PAYLOAD; begun = true) {
                channel.send(Frame.Type.PART, Frame.nextPayload(request), sending);
            }
            channel.send(type, request, sending);
            return channel;
        } catch (SandboxException e) {
            if (begun) {
                channel.close();
            } else {
                channels.remove(channel.id());
            }
            throw e;
        }
    }

    int window() {
        return window;
    }

    OutgoingFrames outbox() {
        return outgoing;
    }

    boolean hasEnded() {
        return ending.get() != null;
    }

    /** Throws why the sandbox ended, if it has. */
    void checkOpen() {
        SandboxException cause = ending.get();
        if (cause != null) {
            throw GuestFailures.restate(cause, cause.kind());
        }
    }

    /** Has the resource closed when the sandbox ends, unless it is disowned first. */
    void adopt(Closeable resource) {
        dependants.add(resource);
        if (hasEnded()) {
            closeQuietly(resource);
        }
    }

    void disown(Closeable resource) {
        dependants.remove(resource);
    }

    /** Ends a sandbox whose guest left the host waiting, and returns what to throw. */
    SandboxException unresponsive() {
        checkOpen();
        return abandon(failures.unresponsive());
    }

    /** Ends a sandbox whose guest sent something that it must not, and returns what to throw. */
    SandboxException violation(String what) {
        return abandon(failures.violation(what));
    }

    /** Destroys the sandbox, and returns once it is confirmed gone. */
    void close() {
        end(new SandboxException(SandboxException.Kind.GONE, "Sandbox " + id + " was destroyed."));
        try {
            destroyHook.run();
        } finally {
            closeQuietly(in);
        }
    }

    private SandboxException abandon(SandboxException failure) {
        boolean stays = failure.kind() == SandboxException.Kind.OUT_OF_MEMORY;
        if (end(stays ? failure : GuestFailures.restate(failure, SandboxException.Kind.GONE))) {
            spawn("closer", () -> {
                try {
                    close();
                } catch (SandboxException ignored) {
                    // The owner's own close tries again, and reports.
                }
            });
        }
        return failure;
    }

    private boolean end(SandboxException cause) {
        if (!ending.compareAndSet(null, cause)) {
            return false;
        }
        outgoing.close();
        channels.values().forEach(Channel::wake);
        dependants.forEach(ByteStreams::closeQuietly);
        return true;
    }

    /** The reader and the writer both notice a broken stream; the first asks the backend why. */
    private void lose(Supplier<SandboxException> why) {
        if (!hasEnded() && diagnosing.compareAndSet(false, true)) {
            abandon(why.get());
        }
    }

    private void read() {
        boolean greeted = false;
        try {
            DataInputStream frames = new DataInputStream(new BufferedInputStream(in, 32 << 10));
            greeted = readGreeting(frames);
            if (greeted && !directPipes) {
                // Only now, since a serial port may drop what is sent before the guest has opened it.
                spawn("writer", this::write);
            }
            while (!hasEnded()) {
                dispatch(Frame.read(frames, this::fullPayload));
            }
        } catch (ProtocolException e) {
            lose(() -> failures.violation(String.valueOf(e.getMessage())));
        } catch (IOException | RuntimeException e) {
            lose(failures::vanished);
        } finally {
            if (!greeted && !directPipes) {
                closeQuietly(out);
            }
        }
    }

    private boolean readGreeting(DataInputStream frames) throws IOException {
        String expected = GREETING + Guest.buildId() + "\n";
        byte[] line = new byte[expected.length()];
        int size = 0;
        while (size < line.length && (size == 0 || line[size - 1] != '\n')) {
            line[size++] = frames.readByte();
        }
        String greeting = new String(line, 0, size, ISO_8859_1);
        if (!greeting.equals(expected)) {
            lose(() -> failures.stranger(greeting.strip()));
        }
        return greeting.equals(expected);
    }

    private byte[] fullPayload(int channelId) {
        Channel channel = channels.get(channelId);
        byte[] spare = channel == null ? null : channel.takeSpare();
        return spare != null ? spare : new byte[Frame.MAX_PAYLOAD];
    }

    private void dispatch(Frame frame) throws ProtocolException {
        if (frame.type() == Frame.Type.ACK) {
            outgoing.acknowledge(frame.number());
            return;
        }
        Channel channel = channels.get(frame.channel());
        if (channel == null) {
            throw new ProtocolException("a frame for a channel that is not open");
        }
        channel.deliver(frame);
        if (frame.type() == Frame.Type.END) {
            channels.remove(frame.channel());
        }
    }

    private void write() {
        try {
            outgoing.drainTo(out);
        } catch (IOException | InterruptedException | RuntimeException e) {
            lose(failures::vanished);
        } finally {
            closeQuietly(out);
        }
    }
}
