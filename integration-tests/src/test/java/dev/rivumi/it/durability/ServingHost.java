package dev.rivumi.it.durability;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.server.RivumiServer;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;

/**
 * A server on the real local backend, whose agent runs its instruction as a shell command. It takes its state folder
 * and the path of bubblewrap, and obeys the lines {@code fill}, {@code free} and {@code drain}.
 */
final class ServingHost {
    static final String KEY = "made-up-server-key";

    private ServingHost() {}

    public static void main(String[] arguments) throws IOException {
        Path filler = Path.of(arguments[0], "filler");
        Path local = Path.of(System.getProperty("java.io.tmpdir"), "local");
        try (Rivumi rivumi = Rivumi.builder()
                        .model(Model.openAi("made-up-key", "m").withBaseUrl("http://127.0.0.1:1/v1"))
                        .agent(context ->
                                AgentOutcome.of(context.sandbox().run(Command.of("sh", "-c", context.instruction()))))
                        .backend("local", Map.of("state", local.toString(), "bwrap", arguments[1]))
                        .stateFolder(Path.of(arguments[0]))
                        .maxRunning(2)
                        .drainTimeout(Duration.ofMinutes(5))
                        .build();
                RivumiServer server =
                        RivumiServer.builder(rivumi).key("ann", KEY).start()) {
            System.out.println("listening " + server.url());
            BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
            for (String order = orders.readLine(); order != null; order = orders.readLine()) {
                switch (order) {
                    case "fill" -> fill(filler);
                    case "free" -> Files.delete(filler);
                    default -> rivumi.close();
                }
                System.out.println("done " + order);
            }
        }
    }

    private static void fill(Path file) throws IOException {
        if (file.getParent().toFile().getTotalSpace() > 64 << 20) {
            throw new IllegalStateException("Only a test's own small disk may be filled.");
        }
        try (OutputStream out = Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            while (true) {
                out.write(new byte[4096]);
            }
        } catch (IOException full) {
            if (file.toFile().getUsableSpace() > 2 << 20) {
                throw full;
            }
        }
    }
}
