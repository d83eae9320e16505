package dev.rivumi.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Output;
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
import java.util.function.Function;
import java.util.function.Predicate;

/** A sandbox that asks before it runs a command. */
record GuardedSandbox(Sandbox sandbox, Function<Command, Decision> hook) implements Sandbox {
    private static final int CANNOT_EXECUTE = 126;

    @Override
    public CommandResult run(Command command) {
        Decision decision = hook.apply(command);
        return decision.isAllowed() ? sandbox.run(command) : refuse(command, decision);
    }

    @Override
    public RunningCommand start(Command command) {
        Decision decision = hook.apply(command);
        return decision.isAllowed() ? sandbox.start(command) : new RefusedCommand(refuse(command, decision));
    }

    private static CommandResult refuse(Command command, Decision decision) {
        String message = "The command was " + decision + "\n";
        command.listener().ifPresent(listener -> listener.onOutput(true, message.getBytes(UTF_8)));
        return CommandResult.of(CANNOT_EXECUTE, CommandResult.Ending.EXITED, Output.of(""), Output.of(message));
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
    public PortConnection connect(int port) {
        return sandbox.connect(port);
    }

    @Override
    public boolean canConnect() {
        return sandbox.canConnect();
    }

    @Override
    public void write(String path, InputStream content) {
        sandbox.write(path, content);
    }

    @Override
    public InputStream open(String path, long maxBytes) {
        return sandbox.open(path, maxBytes);
    }

    @Override
    public void write(Iterable<SandboxFile> files) {
        sandbox.write(files);
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        sandbox.read(paths, maxBytesEach, consumer);
    }

    @Override
    public void stream(Collection<String> paths, long maxBytesEach, ContentConsumer consumer) {
        sandbox.stream(paths, maxBytesEach, consumer);
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        return sandbox.walk(folder, enter, maxEntries);
    }

    @Override
    public List<FileInfo> walkChanges(Predicate<String> enter, int maxEntries) {
        return sandbox.walkChanges(enter, maxEntries);
    }

    @Override
    public void killAll() {
        sandbox.killAll();
    }

    @Override
    public InetSocketAddress tunnel(TunnelTarget target) {
        return sandbox.tunnel(target);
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
}
