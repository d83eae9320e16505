package dev.rivumi.cli;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Carry out one run.",
        sortOptions = false,
        customSynopsis = {
            "scripts/rivumi run REQUEST.json [OPTIONS] [-- AGENT ARGV...]",
            "       scripts/rivumi run --dir DIR --task TEXT [OPTIONS] [-- AGENT ARGV...]"
        })
final class RunCommand implements Callable<Integer> {
    @Parameters(arity = "0..1", paramLabel = "REQUEST.json", description = "The request; - reads standard input.")
    @Nullable
    Path requestFile;

    @ArgGroup(exclusive = false, heading = "%nInstead of a request file:%n")
    @Nullable
    FolderOptions folder;

    @Option(names = "--json", description = "Print one JSON result or error.")
    boolean json;

    @Option(names = "--patch", paramLabel = "FILE", description = "Also save the patch, byte for byte.")
    @Nullable
    Path patchFile;

    @Option(names = "--keep-in", paramLabel = "DIR", description = "A new or empty folder for the kept files.")
    @Nullable
    Path keepIn;

    @Mixin
    HostOptions host = new HostOptions();

    private final Terminal terminal;
    private final List<String> agentArgv;

    RunCommand(Terminal terminal, List<String> agentArgv) {
        this.terminal = terminal;
        this.agentArgv = agentArgv;
    }

    @Override
    public Integer call() {
        if (host.transcripts && host.state == null && host.jdbcUrl == null) {
            throw new IllegalArgumentException("A transcript would end with this command. Add --state DIR to keep it.");
        }
        if (folder != null) {
            // Whoever types the command is the operator.
            host.checks.addAll(folder.checks);
        }
        // A bad request is refused before a store, a port or a sandbox exists.
        RunRequest request = validRequest();
        Delivery delivery = new Delivery(terminal, patchFile, folder);
        delivery.check();
        KeptFolder keptFolder = new KeptFolder(terminal, keepIn);
        keptFolder.check();
        try (Rivumi rivumi =
                host.builder(Models.configured(terminal), agentArgv).build()) {
            RunResult result = RunWatcher.run(terminal, rivumi, request);
            if (host.state != null || host.jdbcUrl != null) {
                terminal.err().println("The store keeps this run as " + result.runId() + ".");
            }
            int status = ResultPrinter.print(terminal, result, json);
            boolean delivered = delivery.deliver(result);
            return keptFolder.save(rivumi, result) && delivered ? status : Main.FAILED;
        }
    }

    private RunRequest validRequest() {
        List<Model> models = Model.fromEnvironment(terminal.variables());
        try {
            return read(RequestValidator.of(host.policy(models)));
        } catch (RequestRefusedException refusal) {
            boolean onlyTheModel = refusal.problems().stream()
                    .allMatch(problem -> problem.code().equals(RequestProblem.MODEL_NOT_ALLOWED));
            throw models.isEmpty() && onlyTheModel ? Models.noneConfigured() : refusal;
        }
    }

    private RunRequest read(RequestValidator validator) {
        if (folder != null && requestFile == null) {
            return folder.request(validator);
        }
        if (folder != null || requestFile == null) {
            throw new IllegalArgumentException("Give either a request file, or --dir and --task.");
        }
        try {
            return requestFile.toString().equals("-") ? validator.parse(System.in) : validator.parse(requestFile);
        } catch (IOException e) {
            throw new RequestRefusedException(
                    RequestProblem.INVALID_JSON, "Cannot read " + requestFile + ": " + whyUnreadable(requestFile, e));
        }
    }

    private static String whyUnreadable(Path file, IOException failure) {
        if (Files.isDirectory(file)) {
            return "it is a folder. Pass a folder with --dir and --task.";
        }
        return Files.notExists(file) ? "there is no such file. Check the path." : failure + ". Check its permissions.";
    }
}
