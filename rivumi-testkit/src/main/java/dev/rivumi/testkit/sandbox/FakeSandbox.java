package dev.rivumi.testkit.sandbox;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.TunnelTarget;
import dev.rivumi.sandbox.internal.SandboxThreads;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A sandbox of a {@link FakeProvider}. It remembers its spec, commands and files after it has ended. Thread-safe. */
public final class FakeSandbox implements Sandbox {
    private final FakeProvider provider;
    private final SandboxSpec spec;
    private final Set<Protection> protections;
    private final boolean canTunnel;
    private final Clock clock;
    private final Instant created;
    private final FakeFiles files;
    private final List<Command> commands = new ArrayList<>();
    private final Set<FakeProcess> running = new HashSet<>();

    private final FakePorts ports = new FakePorts();
    private @Nullable Kind ending;

    FakeSandbox(FakeProvider provider, SandboxSpec spec, Set<Protection> protections, boolean canTunnel, Clock clock) {
        this.provider = provider;
        this.spec = spec;
        this.protections = protections;
        this.canTunnel = canTunnel;
        this.clock = clock;
        this.created = clock.instant();
        this.files = new FakeFiles(spec.diskBytes());
    }

    /** Returns the spec that it was created from. */
    public SandboxSpec spec() {
        return spec;
    }

    /** Returns its files. */
    public FakeFiles files() {
        return files;
    }

    /** Returns the commands that were started in it, in order. */
    public synchronized List<Command> commands() {
        return List.copyOf(commands);
    }

    /** Ends it as a crash would: calls fail with {@code GONE}, and it still has to be destroyed. */
    public void die() {
        end(Kind.GONE);
    }

    /** Ends it as {@link #die()} does, but calls fail with {@code OUT_OF_MEMORY}. */
    public void dieOutOfMemory() {
        end(Kind.OUT_OF_MEMORY);
    }

    @Override
    public String id() {
        return spec.id();
    }

    @Override
    public Set<Protection> protections() {
        return protections;
    }

    @Override
    public CommandResult run(Command command) {
        return await(admit(command, command), command);
    }

    @Override
    public RunningCommand start(Command command) {
        return new FakeRunningCommand(command, wired -> admit(command, wired), process -> await(process, command));
    }

    /** Connects to where a {@link FakeProgram} {@linkplain FakeProcess#listen listens}. */
    @Override
    public PortConnection connect(int port) {
        if (!canTunnel) {
            return Sandbox.super.connect(port);
        }
        requireAlive();
        return ports.connect(port);
    }

    @Override
    public boolean canConnect() {
        return canTunnel;
    }

    @Override
    public void write(String path, InputStream content) {
        try {
            write(List.of(SandboxFile.of(path, content.readAllBytes())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return new ByteArrayInputStream(read(path, (int) Math.min(maxBytes, Integer.MAX_VALUE)));
    }

    FakePorts ports() {
        return ports;
    }

    private synchronized FakeProcess admit(Command given, Command wired) {
        requireAlive();
        FakeProcess process = new FakeProcess(this, wired, clock);
        commands.add(given);
        running.add(process);
        return process;
    }

    private CommandResult await(FakeProcess process, Command command) {
        try {
            CommandResult result = process.run(provider.programFor(command), provider::programFailed);
            requireAlive();
            return result;
        } finally {
            synchronized (this) {
                running.remove(process);
            }
        }
    }

    @Override
    public void write(Iterable<SandboxFile> newFiles) {
        requireAlive();
        for (SandboxFile file : newFiles) {
            requireAlive();
            files.write(file);
        }
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        requireAlive();
        for (String path : paths) {
            byte[] content = files.bytes(path);
            if (content.length > maxBytesEach) {
                throw new SandboxException(Kind.LIMIT_EXCEEDED, path + " is longer than " + maxBytesEach + " bytes.");
            }
            consumer.accept(path, content);
        }
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        requireAlive();
        List<FileInfo> found = new ArrayList<>();
        Set<String> entered = new HashSet<>(Set.of(""));
        for (FileInfo entry : files.list(folder)) {
            if (!entered.contains(entry.path().substring(0, entry.path().lastIndexOf('/') + 1))) {
                continue;
            }
            if (found.size() >= maxEntries) {
                throw new SandboxException(Kind.LIMIT_EXCEEDED, folder + " has more than " + maxEntries + " entries.");
            }
            found.add(entry);
            if (entry.type() == FileInfo.Type.FOLDER && enter.test(entry.path())) {
                entered.add(entry.path() + "/");
            }
        }
        return List.copyOf(found);
    }

    @Override
    public synchronized void killAll() {
        requireAlive();
        running.forEach(FakeProcess::kill);
    }

    /** Opens a real port on the host's loopback, which a {@link FakeProgram} can reach with any client. */
    @Override
    public synchronized InetSocketAddress tunnel(TunnelTarget target) {
        if (!canTunnel) {
            return Sandbox.super.tunnel(target);
        }
        requireAlive();
        try {
            return ports.tunnel(target);
        } catch (IOException e) {
            throw new SandboxException(Kind.FAILED, "The fake sandbox cannot listen on loopback.", e);
        }
    }

    @Override
    public boolean canTunnel() {
        return canTunnel;
    }

    @Override
    public void close() {
        provider.destroy(id());
    }

    @Override
    public String toString() {
        return "FakeSandbox[" + id() + "]";
    }

    SandboxInfo info() {
        return SandboxInfo.of(id(), spec.labels(), created);
    }

    void endIfTooOld() {
        if (!clock.instant().isBefore(created.plus(spec.lifetime()))) {
            die();
        }
    }

    private synchronized void end(Kind why) {
        if (ending == null) {
            ending = why;
            running.forEach(FakeProcess::kill);
            ports.close();
        }
    }

    private synchronized void requireAlive() {
        SandboxThreads.checkInterrupt();
        endIfTooOld();
        if (ending != null) {
            throw new SandboxException(ending, "The sandbox " + id() + " has ended.");
        }
    }
}
