package dev.rivumi.cli;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.cli.settings.SettingOverrides;
import dev.rivumi.run.SubmitOptions;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "serve",
        description = "Serve the HTTP API on loopback, to holders of the key in RIVUMI_API_KEY.",
        sortOptions = false,
        customSynopsis = "rivumi serve --port N [OPTIONS] [-- AGENT ARGV...]")
final class ServeCommand implements Callable<Integer> {
    private static final String KEY_VARIABLE = "RIVUMI_API_KEY";

    @Option(names = "--port", paramLabel = "N", required = true, description = "The port; 0 picks a free one.")
    int port;

    @Option(names = "--max-running", paramLabel = "N", description = "Runs worked on at once. Default: 8.")
    @Nullable
    Integer maxRunning;

    @Option(names = "--max-queued", paramLabel = "N", description = "Runs that may wait. Default: 10000.")
    @Nullable
    Integer maxQueued;

    @Option(
            names = "--drain-seconds",
            paramLabel = "N",
            description = "How long a stop waits for runs before it saves them. Default: 15.")
    @Nullable
    Integer drainSeconds;

    @Mixin
    HostOptions host = new HostOptions();

    private final Terminal terminal;
    private final List<String> agentArgv;

    ServeCommand(Terminal terminal, List<String> agentArgv) {
        this.terminal = terminal;
        this.agentArgv = agentArgv;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String key = key();
        Configuration configuration = configuration();
        configuration.requireModels();
        requireFreePort();
        CountDownLatch stop = new CountDownLatch(1);
        terminal.onStopRequest().accept(stop::countDown);
        try (Rivumi rivumi = configuration.builder().build();
                RivumiServer server = RivumiServer.builder(rivumi)
                        .key(SubmitOptions.DEFAULT_OWNER, key)
                        .port(port)
                        .start()) {
            terminal.out().println("Listening on " + server.url());
            if (!configuration.keepsRuns()) {
                terminal.err().println("Runs are forgotten when this process ends. Keep them with --state DIR.");
            }
            stop.await();
            terminal.err().println("Stopping: new runs are refused, and running ones get time to end.");
            // Before the server closes, so that whoever waits for a run that ends in time gets its result.
            rivumi.close();
        }
        return Main.COMPLETED;
    }

    private String key() {
        String key = terminal.variables().getOrDefault(KEY_VARIABLE, "");
        if (key.isBlank() || key.strip().chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The server does not start without a key. Set " + KEY_VARIABLE
                    + " to one line of text, as in: export " + KEY_VARIABLE + "=$(openssl rand -hex 32)");
        }
        return key;
    }

    /** Asked first, because a runtime starts on the stored queue at once, and giving up then would lose those runs. */
    private void requireFreePort() {
        if (port < 0 || port > 65_535) {
            throw new IllegalArgumentException("--port must be from 0 to 65535, not " + port + ".");
        }
        try {
            new ServerSocket(port, 1, InetAddress.getLoopbackAddress()).close();
        } catch (IOException e) {
            throw new IllegalArgumentException(
                    "Cannot listen on port " + port + " (" + e.getMessage() + "). Choose another, or --port 0.", e);
        }
    }

    private Configuration configuration() {
        SettingOverrides settings = host.overrides(agentArgv);
        settings.at("limits.max-running").set("--max-running", maxRunning);
        // The one key is one owner, so both bounds are the same queue's.
        settings.at("limits.max-queued").set("--max-queued", maxQueued);
        settings.at("limits.max-queued-per-owner").set("--max-queued", maxQueued);
        settings.at("limits.drain-timeout").set("--drain-seconds", drainSeconds == null ? null : drainSeconds + "s");
        return settings.bind(terminal.variables());
    }
}
