package dev.rivumi.cli;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.run.UntrustedText;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns whatever stops a run from starting into one refusal. */
@Command(
        name = "rivumi",
        description = "Runs a coding agent in a disposable sandbox and returns a checked patch.",
        footer = "%nExit status: 0 completed, 1 failed or cancelled, 2 refused.")
public final class Main {
    static final int COMPLETED = 0;
    static final int FAILED = 1;
    static final int REFUSED = 2;

    /** The code for a mistake in the options or the environment rather than in the request. */
    static final String INVALID_CONFIGURATION = "invalid_configuration";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    private Main() {}

    /** Runs one command and exits with its status. */
    public static void main(String[] args) {
        System.exit(execute(Terminal.ofProcess(), List.of(args)));
    }

    static int execute(Terminal process, List<String> args) {
        // The agent's arguments are never parsed, so that none can be mistaken for an option.
        int separator = args.indexOf("--");
        List<String> own = separator < 0 ? args : args.subList(0, separator);
        List<String> agent = separator < 0 ? List.of() : args.subList(separator + 1, args.size());
        boolean json = own.contains("--json");
        boolean asOptions = own.stream().anyMatch(word -> word.equals("--dir") || word.startsWith("--dir="));
        Terminal terminal = asOptions ? process.with(CommandLineTerms.FOR_OPTIONS) : process;

        return new CommandLine(new Main())
                .addSubcommand(new DemoCommand(terminal, agent))
                .addSubcommand(new RunCommand(terminal, agent))
                .addSubcommand(new ServeCommand(terminal, agent))
                .addSubcommand(new McpCommand(terminal, agent))
                .addSubcommand(new TranscriptCommand(terminal))
                .addSubcommand(new DoctorCommand(terminal))
                .setExpandAtFiles(false)
                .setOut(terminal.out())
                .setErr(terminal.err())
                .setParameterExceptionHandler((mistake, ignored) -> refuseUsage(terminal, json, mistake, own))
                .setExecutionExceptionHandler((failure, command, parsed) -> refuse(terminal, json, refusalOf(failure)))
                .execute(own.toArray(String[]::new));
    }

    private static int refuseUsage(Terminal terminal, boolean json, ParameterException mistake, List<String> args) {
        mistake.getCommandLine().usage(terminal.err());
        String complaint = SecretArguments.hiddenIn(String.valueOf(mistake.getMessage()), args);
        return refuse(terminal, json, new RequestRefusedException(INVALID_CONFIGURATION, complaint));
    }

    private static RequestRefusedException refusalOf(Exception failure) {
        if (failure instanceof RequestRefusedException refusal) {
            return refusal;
        }
        boolean mistake = failure instanceof IllegalArgumentException || failure instanceof ParameterException;
        return new RequestRefusedException(
                mistake ? INVALID_CONFIGURATION : RequestProblem.UNAVAILABLE,
                Objects.requireNonNullElse(failure.getMessage(), failure.toString()));
    }

    private static int refuse(Terminal terminal, boolean json, RequestRefusedException refusal) {
        List<RequestProblem> problems = refusal.problems().stream()
                .map(problem -> new RequestProblem(
                        problem.code(), terminal.remedies().reword(problem.message()), problem.field()))
                .toList();
        if (json) {
            terminal.printJson(new RequestRefusedException(problems).toJson());
            return REFUSED;
        }
        for (RequestProblem problem : problems) {
            // A field's place means something only to whoever wrote the JSON.
            boolean placed =
                    !problem.field().isEmpty() && terminal.remedies().equals(CommandLineTerms.FOR_REQUEST_FILE);
            String place = placed ? " at " + problem.field() : "";
            terminal.err()
                    .println(UntrustedText.line("refused (" + problem.code() + place + "): " + problem.message()));
        }
        return REFUSED;
    }
}
