package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JdbcPasswordTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "--jdbc jdbc:postgresql://ADDRESS?user=u&password=hunter2",
                "--jdbc jdbc:postgresql://u:hunter2@ADDRESS/db",
                "--jdbc jdbc:postgresql://ADDRESS/db;password=hunter2",
                "--jdbc jdbc:postgresql://ADDRESS/db?user=u;password=hunter2",
                "--jdbc jdbc:postgresql://ADDRESS/db?password=%hunter2",
                "--jdbc postgres://u:hunter2@ADDRESS/db",
                "--jbdc jdbc:postgresql://ADDRESS/db?password=hunter2",
                "--jbdc=postgres://u:hunter2@ADDRESS/db",
                "--sett api-key=hunter2"
            })
    void aMistakeIsRefusedWithoutThePassword(String arguments) throws IOException {
        Cli cli = Cli.run(("transcript run " + arguments.replace("ADDRESS", closedAddress())).split(" ", -1));

        assertThat(cli.err()).contains("refused (invalid_configuration)").doesNotContain("hunter2");
    }

    @Test
    void neitherThePoolNorTheDriverLogsAPasswordAtAnyLevel(@TempDir Path folder) throws Exception {
        Path levels = Files.writeString(folder.resolve("logging.properties"), """
                handlers=java.util.logging.ConsoleHandler
                java.util.logging.ConsoleHandler.level=ALL
                .level=ALL
                """);
        String url = "jdbc:postgresql://" + closedAddress() + "/db?user=u&password=hunter2&sslpassword=hunter2";
        ProcessBuilder builder = Cli.process(folder, "transcript", "run", "--jdbc", url);
        builder.command().add(1, "-Djava.util.logging.config.file=" + levels);
        builder.command().add(1, "-Dorg.slf4j.simpleLogger.defaultLogLevel=trace");
        Path log = folder.resolve("log");

        Process process =
                builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();

        assertThat(process.waitFor()).isEqualTo(Main.REFUSED);
        assertThat(log)
                .content()
                .contains("Connecting with URL", "HikariPool-1 - configuration")
                .doesNotContain("hunter2");
    }

    private static String closedAddress() throws IOException {
        try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return "127.0.0.1:" + own.getLocalPort();
        }
    }
}
