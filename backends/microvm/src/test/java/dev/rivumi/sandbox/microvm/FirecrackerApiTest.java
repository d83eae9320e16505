package dev.rivumi.sandbox.microvm;

import static dev.rivumi.sandbox.microvm.Machines.assertFails;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.SandboxException.Kind;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("microvm")
class FirecrackerApiTest {
    /** The control for every other test on the stand-in: it would have refused a wrong request. */
    @Test
    void theStandInRefusesWhatTheDescriptionDoesNotAllow(@TempDir Path folder) throws IOException {
        assumeTrue(
                Files.exists(Path.of(Machines.property("description"))),
                "Firecracker's API description is neither in ../shared/data nor named by RIVUMI_TEST_FIRECRACKER_API");
        Path socket = folder.resolve("api.sock");
        Startup startup = new Startup(
                "test", Machines.PATIENCE, command -> new MonitorProcess("test", command, Machines.PATIENCE));
        startup.launch(List.of(Machines.property("standIn"), "--id", "test", "--api-sock", socket.toString()));
        FirecrackerApi api = new FirecrackerApi(UnixDomainSocketAddress.of(socket), startup);
        try {
            api.put("/machine-config", Map.of("vcpu_count", 1, "mem_size_mib", 128));

            assertFails(
                    Kind.FAILED,
                    () -> api.put("/machine-config", Map.of("vcpu_count", 1)),
                    "PUT /machine-config",
                    "400",
                    "'mem_size_mib' is a required");
            assertFails(Kind.FAILED, () -> api.put("/vsock", Map.of("guest_cid", 2, "uds_path", "v")), "minimum of 3");
            assertFails(Kind.FAILED, () -> api.put("/entropy", Map.of("a\"b", true)), "'a\\\"b' was unexpected");
            assertFails(
                    Kind.FAILED,
                    () -> api.put("/drives/a", Map.of("drive_id", "b", "is_root_device", false)),
                    "the id in the path");
            assertFails(Kind.FAILED, () -> api.put("/exec", Map.of()), "there is no PUT /exec");
        } finally {
            startup.process().handle().destroyForcibly();
        }
    }
}
