package dev.rivumi.cli;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.cli.settings.PrivateFiles;
import dev.rivumi.cli.settings.SettingOverrides;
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
            "rivumi run REQUEST.json [OPTIONS] [-- AGENT ARGV...]",
            "       rivumi run --dir DIR --task TEXT [OPTIONS] [-- AGENT ARGV...]"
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
        Configuration configuration = configuration();
        if (Boolean.TRUE.equals(host.transcripts) && !configuration.keepsRuns()) {
            throw new IllegalArgumentException("A transcript would end with this command. Add --state DIR to keep it.");
        }
        Rivumi.Builder builder = configuration.builder();
        // A bad request is refused before a store, a port or a sandbox exists.
        RunRequest request = validRequest(configuration);
        configuration.requireModels();
        PatchDelivery delivery = new PatchDelivery(terminal, patchFile, folder);
        delivery.check();
        KeptFilesWriter keptFolder = new KeptFilesWriter(terminal, keepIn);
        keptFolder.check();
        try (Rivumi rivumi = builder.build()) {
            RunResult result = RunWatcher.run(terminal, rivumi, request);
            if (configuration.keepsRuns()) {
                terminal.err().println("The store keeps this run as " + result.runId() + ".");
            }
            int status = ResultPrinter.print(terminal, result, json);
            boolean delivered = delivery.deliver(result);
            return keptFolder.save(rivumi, result) && delivered ? status : Main.FAILED;
        }
    }

    private Configuration configuration() {
        if (folder == null) {
            return host.overrides(agentArgv).bind(terminal.variables());
        }
        SettingOverrides settings = host.overrides(agentArgv, folder.environment());
        // Whoever types the command is the operator.
        settings.at("policy.checks").add("--check", folder.checks);
        return settings.bind(terminal.variables());
    }

    private RunRequest validRequest(Configuration configuration) {
        try {
            return read(configuration.validator(), configuration.privateFiles());
        } catch (RequestRefusedException refusal) {
            boolean onlyTheModel = refusal.problems().stream()
                    .allMatch(problem -> problem.code().equals(RequestProblem.MODEL_NOT_ALLOWED));
            if (onlyTheModel) {
                configuration.requireModels();
            }
            throw refusal;
        }
    }

    private RunRequest read(RequestValidator validator, PrivateFiles privateFiles) {
        if (folder != null && requestFile == null) {
            return folder.request(validator, privateFiles);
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
