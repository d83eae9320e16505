package dev.rivumi.cli;

import dev.rivumi.cli.mcp.McpSession;
import dev.rivumi.cli.mcp.NamedFolders;
import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "mcp",
        description = "Serve a sandbox's tools, and runs, to an MCP client on standard input and output.",
        sortOptions = false,
        customSynopsis = "rivumi mcp [--dir DIR]... [OPTIONS] [-- AGENT ARGV...]")
final class McpCommand implements Callable<Integer> {
    @Option(names = "--dir", paramLabel = "DIR", description = "A folder that runs may read. It is never changed.")
    List<Path> directories = new ArrayList<>();

    @Mixin
    HostOptions host = new HostOptions();

    private final Terminal terminal;
    private final List<String> agentArgv;

    McpCommand(Terminal terminal, List<String> agentArgv) {
        this.terminal = terminal.with(CommandLineTerms.FOR_REQUEST_FILE);
        this.agentArgv = agentArgv;
    }

    @Override
    public Integer call() throws InterruptedException {
        Configuration configuration = host.overrides(agentArgv).bind(terminal.variables());
        NamedFolders folders = new NamedFolders(directories, configuration.privateFiles());
        boolean hasModel = !configuration.models().isEmpty();
        boolean offersRuns = hasModel && !directories.isEmpty();
        if (!offersRuns) {
            terminal.err().println("Only the sandbox's tools are offered. Runs need a model and --dir.");
        }
        Rivumi.Builder builder = offersRuns ? configuration.builder() : configuration.builderWithoutRuns();
        CountDownLatch stop = new CountDownLatch(1);
        terminal.onStopRequest().accept(stop::countDown);
        // Whatever a library prints must not get among the messages.
        PrintStream protocol = System.out;
        System.setOut(System.err);
        try (Rivumi rivumi = builder.build();
                McpSession session = new McpSession(rivumi, terminal.remedies())) {
            if (offersRuns) {
                session.offerRuns(folders, this::describe);
            }
            session.start(System.in, protocol, stop::countDown);
            stop.await();
        } finally {
            System.setOut(protocol);
        }
        return Main.COMPLETED;
    }

    private String describe(RunResult result) {
        StringWriter text = new StringWriter();
        Terminal toText = new Terminal(
                new PrintWriter(text), terminal.err(), terminal.variables(), action -> {}, terminal.remedies());
        ResultPrinter.print(toText, result, false);
        return text.toString().strip();
    }
}
