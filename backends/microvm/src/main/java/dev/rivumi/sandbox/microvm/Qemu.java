package dev.rivumi.sandbox.microvm;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** QEMU's microvm machine. The guest's stream is a virtio-serial port. */
final class Qemu implements VmMonitor {
    static final List<String> SETTINGS = List.of("qemu", "emulate");

    private static final String EMULATE = "set 'emulate' to true, which is slow and not a security boundary.";

    /** QEMU 10 has only the second form, and before 9.1 there is only the first. */
    private static final String DROP_ROOT =
            "user=$1; shift; case $(\"$1\" -help) in *-runas*) exec \"$@\" -runas \"$user\" ;; esac;"
                    + " exec \"$@\" -run-with \"user=$user\"";

    private final @Nullable Path configured;
    private final boolean emulate;
    private final int uid;

    Qemu(VmSettings settings) {
        configured = settings.given.path("qemu").orElse(null);
        emulate = settings.given.flag("emulate");
        uid = settings.uid;
    }

    @Override
    public SocketChannel boot(BootPlan boot, VmStartup startup) throws IOException {
        Path program = HostProcesses.program(
                "qemu-system-x86_64",
                configured,
                "Install it (apt-get install qemu-system-x86), or name it in the 'qemu' setting.");
        if (!emulate && !VmHost.hasKvm()) {
            throw SandboxException.unavailable(
                    "This user cannot open /dev/kvm.", "Add the user to the kvm group, or " + EMULATE);
        }
        UnixDomainSocketAddress address = BootPlan.socket(boot.folder().resolve("guest.sock"));
        try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            listener.bind(address).configureBlocking(false);
            startup.launch(commandLine(program, boot, address.getPath(), HostProcesses.uid() == 0));
            return startup.await("QEMU connected", listener::accept);
        }
    }

    @Override
    public String advice() {
        return emulate ? "" : "If KVM does not work here, as in some nested machines, " + EMULATE;
    }

    List<String> commandLine(Path program, BootPlan boot, Path socket, boolean root) throws IOException {
        List<String> line = new ArrayList<>();
        if (root) {
            add(line, "/bin/sh", "-c", DROP_ROOT, "rivumi-qemu", uid + ":" + uid);
        }
        add(line, program.toString(), "-name", boot.marker(), "-machine", "microvm,rtc=on");
        add(line, "-accel", emulate ? "tcg" : "kvm", "-cpu", emulate ? "max" : "host");
        add(line, "-m", Long.toString(boot.mebibytes()), "-smp", Integer.toString(boot.processors()));
        add(
                line,
                "-nodefaults",
                "-no-user-config",
                "-display",
                "none",
                "-nic",
                "none",
                "-no-reboot",
                "-serial",
                "stdio");
        // Root must still be able to change its user, which QEMU does after it has opened its files.
        add(
                line,
                "-sandbox",
                "on,obsolete=deny,spawn=deny,resourcecontrol=deny" + (root ? "" : ",elevateprivileges=deny"));
        add(
                line,
                "-kernel",
                boot.image().kernel().toString(),
                "-initrd",
                boot.initramfs().toString());
        add(
                line,
                "-drive",
                "if=none,id=root,format=raw,readonly=on,file="
                        + escape(boot.image().disk()));
        add(line, "-device", "virtio-blk-device,drive=root", "-device", "virtio-serial-device,max_ports=2");
        add(line, "-chardev", "socket,id=guest,path=" + escape(socket), "-device", "virtserialport,chardev=guest,nr=1");
        // In software the kernel's calibration of its clock sometimes never ends, and no processor speculates.
        String machine = "reboot=t" + (emulate ? " mitigations=off tsc_early_khz=" + VmHost.kilohertz() : "");
        add(line, "-append", boot.kernelArguments(machine, "serial"));
        return line;
    }

    private static String escape(Path path) {
        return path.toString().replace(",", ",,");
    }

    private static void add(List<String> line, String... words) {
        Collections.addAll(line, words);
    }
}
