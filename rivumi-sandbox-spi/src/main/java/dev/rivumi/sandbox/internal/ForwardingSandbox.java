package dev.rivumi.sandbox.internal;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.TunnelTarget;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Passes every call on to another sandbox, so that a wrapper overrides only what it changes. */
public abstract class ForwardingSandbox implements Sandbox {
    private final Sandbox sandbox;

    protected ForwardingSandbox(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    @Override
    public String id() {
        return sandbox.id();
    }

    @Override
    public Set<Protection> protections() {
        return sandbox.protections();
    }

    @Override
    public Optional<String> imageDigest() {
        return sandbox.imageDigest();
    }

    @Override
    public Optional<String> exactImage() {
        return sandbox.exactImage();
    }

    @Override
    public CommandResult run(Command command) {
        return call(() -> sandbox.run(command));
    }

    @Override
    public RunningCommand start(Command command) {
        return call(() -> sandbox.start(command));
    }

    @Override
    public PortConnection connect(int port) {
        return call(() -> sandbox.connect(port));
    }

    @Override
    public boolean canConnect() {
        return sandbox.canConnect();
    }

    @Override
    public void write(String path, InputStream content) {
        execute(() -> sandbox.write(path, content));
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return call(() -> sandbox.open(path, maxBytes));
    }

    @Override
    public void write(Iterable<SandboxFile> files) {
        execute(() -> sandbox.write(files));
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        execute(() -> sandbox.read(paths, maxBytesEach, consumer));
    }

    @Override
    public void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
        execute(() -> sandbox.stream(paths, maxBytesEach, consumer));
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        return call(() -> sandbox.walk(folder, enter, maxEntries));
    }

    @Override
    public List<FileInfo> walkChanges(Predicate<String> enter, int maxEntries) {
        return call(() -> sandbox.walkChanges(enter, maxEntries));
    }

    @Override
    public void killAll() {
        execute(sandbox::killAll);
    }

    @Override
    public InetSocketAddress tunnel(TunnelTarget target) {
        return call(() -> sandbox.tunnel(target));
    }

    @Override
    public boolean canTunnel() {
        return sandbox.canTunnel();
    }

    @Override
    public Optional<URI> gatewayUrl() {
        return sandbox.gatewayUrl();
    }

    @Override
    public void close() {
        sandbox.close();
    }

    /** Every call that works inside the sandbox passes through here. */
    protected <T> T call(Supplier<T> work) {
        return work.get();
    }

    private void execute(Runnable work) {
        call(() -> {
            work.run();
            return true;
        });
    }
}
