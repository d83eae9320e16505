package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.PortConnection;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.TunnelTarget;
import java.io.InputStream;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The sandbox of every backend that has the guest. */
final class GuestSandbox implements Sandbox {
    private final GuestLink link;
    private final String id;
    private final Set<Protection> protections;
    private final @Nullable String imageDigest;
    private final @Nullable String exactImage;
    private final @Nullable URI gatewayUrl;
    private final Map<String, String> variables;
    private final boolean canTunnel;

    GuestSandbox(
            GuestLink link,
            String id,
            Set<Protection> protections,
            @Nullable String imageDigest,
            @Nullable String exactImage,
            @Nullable URI gatewayUrl,
            Map<String, String> variables,
            boolean canTunnel) {
        this.link = link;
        this.id = id;
        this.protections = Collections.unmodifiableSet(protections);
        this.imageDigest = imageDigest;
        this.exactImage = exactImage;
        this.gatewayUrl = gatewayUrl;
        this.variables = Map.copyOf(variables);
        this.canTunnel = canTunnel;
    }

    @Override
    public String id() {
        return id;
    }

    @Override
    public Set<Protection> protections() {
        return protections;
    }

    @Override
    public Optional<String> imageDigest() {
        return Optional.ofNullable(imageDigest);
    }

    @Override
    public Optional<String> exactImage() {
        return Optional.ofNullable(exactImage);
    }

    @Override
    public Optional<URI> gatewayUrl() {
        return Optional.ofNullable(gatewayUrl);
    }

    @Override
    public CommandResult run(Command command) {
        return CommandRun.run(link, command, variables);
    }

    @Override
    public RunningCommand start(Command command) {
        return StartedCommand.start(link, command, variables);
    }

    @Override
    public PortConnection connect(int port) {
        if (!canTunnel) {
            throw new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    "This sandbox has no IP sockets, so it has no ports. Use another backend.");
        }
        return InwardConnection.open(link, port);
    }

    @Override
    public boolean canConnect() {
        return canTunnel;
    }

    @Override
    public void write(String path, InputStream content) {
        FileTransfer.write(link, path, content);
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return FileTransfer.open(link, path, maxBytes);
    }

    @Override
    public void write(Iterable<SandboxFile> files) {
        FileTransfer.write(link, files);
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        stream(paths, maxBytesEach, (path, file) -> consumer.accept(path, file.readAllBytes()));
    }

    @Override
    public void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
        FileTransfer.stream(link, List.copyOf(paths), maxBytesEach, consumer);
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        return new FolderWalk(link, Frame.Type.LIST, folder, enter, maxEntries).run();
    }

    @Override
    public List<FileInfo> walkChanges(Predicate<String> enter, int maxEntries) {
        return new FolderWalk(link, Frame.Type.CHANGES, WORKSPACE, enter, maxEntries).run();
    }

    @Override
    public void killAll() {
        try (Channel channel = link.open(Frame.Type.KILL_ALL, List.of())) {
            channel.take(link.newBudget(), Frame.Type.END);
        }
    }

    @Override
    public InetSocketAddress tunnel(TunnelTarget target) {
        if (!canTunnel) {
            throw new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    "This sandbox has no IP sockets, so it cannot tunnel. Run the agent beside the sandbox.");
        }
        return Tunnel.open(link, target);
    }

    @Override
    public boolean canTunnel() {
        return canTunnel;
    }

    @Override
    public void close() {
        link.close();
    }

    @Override
    public String toString() {
        return "Sandbox[" + id + "]";
    }
}
