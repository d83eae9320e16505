package dev.rivumi.sandbox.microvm;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Firecracker, configured over its API socket and optionally jailed. The guest's stream is a vsock connection. */
final class Firecracker implements Monitor {
    static final List<String> SETTINGS = List.of("firecracker", "jailer");

    /** The guest's init listens here. */
    private static final int PORT = 1024;

    private static final int GUEST_CID = 3;
    private static final String API_SOCKET = "api.sock";
    private static final String VSOCK_SOCKET = "v.sock";
    private static final String MACHINE = "reboot=k i8042.noaux i8042.nomux i8042.dumbkbd swiotlb=noforce";

    private final @Nullable Path configured;
    private final @Nullable Path jailer;
    private final String uid;

    Firecracker(Settings settings) {
        configured = settings.given.path("firecracker").orElse(null);
        jailer = settings.given.path("jailer").orElse(null);
        uid = Integer.toString(settings.uid);
    }

    @Override
    public SocketChannel boot(Boot boot, Startup startup) throws IOException {
        Path program = Host.program(
                "firecracker",
                configured,
                "Install a release of Firecracker, or name it in the 'firecracker' setting.");
        Path home = jailer == null
                ? boot.folder()
                : Files.createDirectories(boot.folder().resolve(program.getFileName() + "/" + boot.marker() + "/root"));
        FirecrackerApi api = new FirecrackerApi(Boot.socket(home.resolve(API_SOCKET)), startup);
        String kernel = share(boot.image().kernel(), home);
        String initramfs = share(boot.initramfs(), home);
        String disk = share(boot.image().disk(), home);
        startup.launch(commandLine(program, boot, asSeen(home, API_SOCKET)));

        api.put("/machine-config", Map.of("vcpu_count", boot.processors(), "mem_size_mib", boot.mebibytes()));
        api.put(
                "/boot-source",
                Map.of(
                        "kernel_image_path",
                        kernel,
                        "initrd_path",
                        initramfs,
                        "boot_args",
                        boot.kernelArguments(MACHINE, "vsock")));
        // The guest's init mounts it, so to Firecracker it is not the root device.
        api.put(
                "/drives/root",
                Map.of("drive_id", "root", "path_on_host", disk, "is_root_device", false, "is_read_only", true));
        api.put("/vsock", Map.of("guest_cid", GUEST_CID, "uds_path", asSeen(home, VSOCK_SOCKET)));
        api.put("/actions", Map.of("action_type", "InstanceStart"));
        return api.connect(Boot.socket(home.resolve(VSOCK_SOCKET)), PORT);
    }

    @Override
    public String advice() {
        return Host.hasKvm()
                ? ""
                : "Firecracker needs /dev/kvm, which this user cannot open: add the user to the kvm group.";
    }

    private List<String> commandLine(Path program, Boot boot, String apiSocket) throws IOException {
        if (jailer == null) {
            return List.of(program.toString(), "--id", boot.marker(), "--api-sock", apiSocket);
        }
        // Without --daemonize and --new-pid-ns the jailer becomes Firecracker, and passes the id on.
        return List.of(
                Host.program("jailer", jailer, "Correct the 'jailer' setting.").toString(),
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
                "--api-sock",
                apiSocket);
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
            Files.setPosixFilePermissions(home.resolve(name), PosixFilePermissions.fromString("r--r--r--"));
        }
        return asSeen(home, name);
    }

    private String asSeen(Path home, String name) {
        return jailer == null ? home.resolve(name).toString() : "/" + name;
    }
}
