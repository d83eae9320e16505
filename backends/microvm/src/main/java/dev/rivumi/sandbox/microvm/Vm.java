package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Launch;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import dev.rivumi.sandbox.internal.ByteStreams;
import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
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

    private final VmSettings settings;
    private final VmRecords state;
    private final SandboxSpec spec;
    private final Launch launch;
    private final RecordFolder.Entry entry;
    private @Nullable MonitorProcess process;

    Vm(VmSettings settings, VmRecords state, Launch launch) {
        this.settings = settings;
        this.state = state;
        this.spec = launch.spec();
        this.launch = launch;
        this.entry = VmRecords.newEntry(spec);
    }

    Sandbox create(VmMonitor monitor, VmImage image) throws IOException {
        launch.onDestroy(
                deadline -> state.erase(entry, process == null ? Set.of() : Set.of(process.handle()), deadline));
        BootPlan boot = launch.provision(() -> prepare(image));
        String digest = image.digest();
        VmStartup startup = new VmStartup(spec.id(), settings.timeout, command -> launch.provision(() -> run(command)));
        SocketChannel channel = monitor.boot(boot, startup);
        launch.onDestroy(deadline -> channel.close());
        Sandbox sandbox = launch.connector()
                .protections(ENFORCED)
                .imageDigest(digest)
                .patience(settings.timeout)
                .lastWords(startup.process()::lastWords)
                .outOfMemory(startup.process()::endedForMemory)
                .outOfMemoryCounter(BootPlan.OOM_COUNTER)
                // Closing the output leaves the channel open: vsock has no half-close, and the machine is killed.
                .connect(startup.awaitGuest(channel), ByteStreams.output(channel));
        // Another process may have destroyed this id before there was anything to kill.
        if (!state.records.has(entry)) {
            throw launch.destroyedMeanwhile();
        }
        if (!digest.equals(image.digest())) {
            throw new SandboxException(
                    Kind.FAILED,
                    "Sandbox " + spec.id()
                            + " had its root disk replaced while it booted. Put a new image in a new folder.");
        }
        return sandbox;
    }

    private BootPlan prepare(VmImage image) throws IOException {
        Path folder = state.add(entry);
        Path initramfs = folder.resolve("initramfs");
        Initramfs.write(image.initramfs(), initramfs);
        return new BootPlan(spec, entry.marker(), folder, image, initramfs, settings.kernelArguments);
    }

    private MonitorProcess run(List<String> command) throws IOException {
        // The guest keeps the lifetime, from the end of its boot. This is for a machine that does not.
        process = new MonitorProcess(spec.id(), command, spec.lifetime().plus(settings.timeout));
        return process;
    }
}
