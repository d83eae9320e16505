package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The control for every other test on the stand-in: it would have refused a wrong configuration. */
@Tag("microvm")
class FirecrackerStandInTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"machine-config": {"vcpu_count": 1}}        | mem_size_mib' is a required
            {"vsock": {"guest_cid": 2, "uds_path": "v"}} | minimum of 3
            {"exec": {}}                                 | exec' was unexpected
            """)
    void refusesWhatTheDescriptionDoesNotAllow(String configuration, String fault, @TempDir Path folder)
            throws IOException {
        assumeTrue(
                Files.exists(Path.of(Machines.property("description"))),
                "Firecracker's API description is neither in ../shared/data nor named by RIVUMI_TEST_FIRECRACKER_API");
        Path file = Files.writeString(folder.resolve("machine.json"), configuration);

        Process standIn = new ProcessBuilder(
                        Machines.property("standIn"), "--id", "test", "--no-api", "--config-file", file.toString())
                .start();

        assertThat(new String(standIn.getErrorStream().readAllBytes(), UTF_8)).contains(fault);
    }
}
