package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One machine that this process starts, from its record to its removal. It may be destroyed at any point. */
final class Vm {
    /** The guest adds no new privileges, seccomp and Landlock. Its init refuses to go on without any of these. */
    private static final Set<Protection> ENFORCED = Set.of(
            Protection.FILE_ISOLATION,
            Protection.PROCESS_ISOLATION,
            Protection.EGRESS_DENIED,
            Protection.NON_ROOT,
            Protection.MEMORY_LIMIT,
            Protection.PROCESS_LIMIT,
            Protection.CPU_LIMIT,
            Protection.DISK_LIMIT);

    private final Settings settings;
    private final Records records;
    private final SandboxSpec spec;
    private final Consumer<Vm> onGone;
    private final Records.Entry entry;
    private @Nullable MonitorProcess process;
    private volatile @Nullable Sandbox sandbox;
    private volatile boolean condemned;

    Vm(Settings settings, Records records, SandboxSpec spec, Consumer<Vm> onGone) {
        this.settings = settings;
        this.records = records;
        this.spec = spec;
        this.onGone = onGone;
        this.entry = new Records.Entry(SandboxInfo.of(spec.id(), spec.labels(), Instant.now()), Records.newMarker());
    }

    /** Boots the machine. After a failure the caller destroys it. */
    Sandbox create(Monitor monitor, Image image) throws IOException {
        Boot boot = prepare(image);
        String digest = image.digest();
        Startup startup = new Startup(spec.id(), settings.timeout, this::launch);
        SocketChannel channel = monitor.boot(boot, startup);
        try {
            Sandbox connected = Guest.connector(settings.backend, spec, this::remove)
                    .protections(ENFORCED)
                    .imageDigest(digest)
                    .patience(settings.timeout)
                    .lastWords(startup.process()::lastWords)
                    .outOfMemory(startup.process()::endedForMemory)
                    .outOfMemoryCounter(Boot.OOM_COUNTER)
                    .connect(GuestStreams.awaitInput(channel, startup), GuestStreams.output(channel));
            sandbox = connected;
            // Another process may have destroyed this id before there was anything to kill.
            if (condemned || !records.has(entry)) {
                throw failure("was destroyed while it was being created.");
            }
            if (!digest.equals(image.digest())) {
                throw failure("had its root disk replaced while it booted. Put a new image in a new folder.");
            }
            return connected;
        } finally {
            if (sandbox == null) {
                channel.close();
            }
        }
    }

    void destroy() {
        Sandbox connected = sandbox;
        if (connected != null) {
            connected.close();
        } else {
            remove();
        }
    }

    private synchronized Boot prepare(Image image) throws IOException {
        checkWanted();
        Path folder = records.add(entry);
        Path initramfs = folder.resolve("initramfs");
        Initramfs.write(image.initramfs(), initramfs);
        return new Boot(spec, entry.marker(), folder, image, initramfs, settings.kernelArguments);
    }

    private synchronized MonitorProcess launch(List<String> command) throws IOException {
        checkWanted();
        // The guest keeps the lifetime, from the end of its boot. This is for a machine that does not.
        process = new MonitorProcess(spec.id(), command, spec.lifetime().plus(settings.timeout));
        return process;
    }

    private synchronized void remove() {
        condemned = true;
        VmProvider.erase(records, entry, process == null ? Set.of() : Set.of(process.handle()));
        onGone.accept(this);
    }

    private void checkWanted() {
        if (condemned) {
            throw failure("was destroyed before it could start.");
        }
    }

    private SandboxException failure(String what) {
        return new SandboxException(Kind.FAILED, "Sandbox " + spec.id() + " " + what);
    }
}
