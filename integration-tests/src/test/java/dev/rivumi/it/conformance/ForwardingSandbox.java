package dev.rivumi.it.conformance;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** A real sandbox, for a test to break in one place. */
class ForwardingSandbox implements Sandbox {
    final Sandbox real;

    ForwardingSandbox(Sandbox real) {
        this.real = real;
    }

    @Override
    public String id() {
        return real.id();
    }

    @Override
    public Set<Protection> protections() {
        return real.protections();
    }

    @Override
    public CommandResult run(Command command) {
        return real.run(command);
    }

    @Override
    public void write(Iterable<SandboxFile> files) {
        real.write(files);
    }

    @Override
    public void read(Collection<String> paths, int maxBytesEach, BiConsumer<String, byte[]> consumer) {
        real.read(paths, maxBytesEach, consumer);
    }

    @Override
    public List<FileInfo> walk(String folder, Predicate<String> enter, int maxEntries) {
        return real.walk(folder, enter, maxEntries);
    }

    @Override
    public void killAll() {
        real.killAll();
    }

    @Override
    public void close() {
        real.close();
    }
}
