package dev.rivumi.sandbox.microvm;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Firecracker, configured by a file and optionally jailed. The guest's stream is a vsock connection. */
final class Firecracker implements VmMonitor {
    static final List<String> SETTINGS = List.of("firecracker", "jailer");

    /** The guest's init listens here. */
    private static final int PORT = 1024;

    private static final int GUEST_CID = 3;
    private static final String CONFIGURATION = "machine.json";
    private static final String VSOCK_SOCKET = "v.sock";
    private static final String MACHINE = "reboot=k i8042.noaux i8042.nomux i8042.dumbkbd swiotlb=noforce";
    private static final Set<PosixFilePermission> READABLE = PosixFilePermissions.fromString("r--r--r--");
    private static final ObjectMapper JSON = new ObjectMapper();

    private final @Nullable Path configured;
    private final @Nullable Path jailer;
    private final String uid;

    Firecracker(VmSettings settings) {
        configured = settings.given.path("firecracker").orElse(null);
        jailer = settings.given.path("jailer").orElse(null);
        uid = Integer.toString(settings.uid);
    }

    @Override
    public SocketChannel boot(BootPlan boot, VmStartup startup) throws IOException {
        Path program = HostProcesses.program(
                "firecracker",
                configured,
                "Install a release of Firecracker, or name it in the 'firecracker' setting.");
        Path home = jailer == null
                ? boot.folder()
                : Files.createDirectories(boot.folder().resolve(program.getFileName() + "/" + boot.marker() + "/root"));
        UnixDomainSocketAddress vsock = BootPlan.socket(home.resolve(VSOCK_SOCKET));
        JSON.writeValue(home.resolve(CONFIGURATION).toFile(), configuration(boot, home));
        Files.setPosixFilePermissions(home.resolve(CONFIGURATION), READABLE);
        startup.launch(commandLine(program, boot, asSeen(home, CONFIGURATION)));
        return Vsock.connect(vsock, PORT, startup);
    }

    @Override
    public String advice() {
        return VmHost.hasKvm()
                ? ""
                : "Firecracker needs /dev/kvm, which this user cannot open: add the user to the kvm group.";
    }

    private ObjectNode configuration(BootPlan boot, Path home) throws IOException {
        ObjectNode machine = JSON.createObjectNode();
        machine.putObject("machine-config").put("vcpu_count", boot.processors()).put("mem_size_mib", boot.mebibytes());
        machine.putObject("boot-source")
                .put("kernel_image_path", share(boot.image().kernel(), home))
                .put("initrd_path", share(boot.initramfs(), home))
                .put("boot_args", boot.kernelArguments(MACHINE, "vsock"));
        // The guest's init mounts it, so to Firecracker it is not the root device.
        machine.putArray("drives")
                .addObject()
                .put("drive_id", "root")
                .put("path_on_host", share(boot.image().disk(), home))
                .put("is_root_device", false)
                .put("is_read_only", true);
        machine.putObject("vsock").put("guest_cid", GUEST_CID).put("uds_path", asSeen(home, VSOCK_SOCKET));
        return machine;
    }

    private List<String> commandLine(Path program, BootPlan boot, String configuration) throws IOException {
        if (jailer == null) {
            return List.of(program.toString(), "--id", boot.marker(), "--no-api", "--config-file", configuration);
        }
        // Without --daemonize and --new-pid-ns the jailer becomes Firecracker, and passes the id on.
        return List.of(
                HostProcesses.program("jailer", jailer, "Correct the 'jailer' setting.")
                        .toString(),
                "--id",
                boot.marker(),
                "--exec-file",
                program.toString(),
                "--uid",
                uid,
                "--gid",
                uid,
                "--chroot-base-dir",
                boot.folder().toString(),
                "--",
                "--no-api",
                "--config-file",
                configuration);
    }

    /** Returns the path by which Firecracker can open a file, having put it in the jail if there is one. */
    private String share(Path file, Path home) throws IOException {
        if (jailer == null) {
            return file.toString();
        }
        String name = String.valueOf(file.getFileName());
        try {
            Files.createLink(home.resolve(name), file.toRealPath());
        } catch (FileSystemException onAnotherFileSystem) {
            Files.copy(file, home.resolve(name));
            Files.setPosixFilePermissions(home.resolve(name), READABLE);
        }
        return asSeen(home, name);
    }

    private String asSeen(Path home, String name) {
        return jailer == null ? home.resolve(name).toString() : "/" + name;
    }
}
