package dev.rivumi.cli;

import dev.rivumi.run.AgentOutput;
import dev.rivumi.run.CheckResult;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.RunStatus;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.run.Usage;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Shows a result to a person. Most of it came from the sandbox, so none of it reaches the terminal unescaped. */
final class ResultPrinter {
    private static final int LINES_OF_A_FAILURE = 40;
    private static final int NAMES_SHOWN = 8;

    private final PrintWriter out;

    private ResultPrinter(PrintWriter out) {
        this.out = out;
    }

    /** Prints the result and returns the exit status that goes with it. */
    static int print(Terminal terminal, RunResult ended, boolean json) {
        RunResult result = ended.toBuilder()
                .message(terminal.remedies().reword(ended.message()))
                .warnings(ended.warnings().stream()
                        .map(terminal.remedies()::reword)
                        .toList())
                .build();
        if (json) {
            terminal.printJson(result.toJson());
        } else {
            new ResultPrinter(terminal.out()).describe(result);
        }
        return result.status() == RunStatus.COMPLETED ? Main.COMPLETED : Main.FAILED;
    }

    private void describe(RunResult result) {
        if (!result.patch().isEmpty()) {
            heading("Patch");
            out.print(UntrustedText.block(result.patch()));
        }
        if (!result.checks().isEmpty()) {
            heading("Checks");
            result.checks().forEach(this::describe);
        }
        if (!result.answer().isBlank()) {
            heading("The agent's answer");
            quote(result.answer(), Integer.MAX_VALUE);
        }
        result.agent().filter(agent -> agent.exitCode() != 0).ifPresent(this::describeFailure);
        summarise(result);
    }

    private void describe(CheckResult check) {
        String command = UntrustedText.line(String.join(" ", check.argv()));
        String time = String.format(Locale.ROOT, "%.1f s", check.duration().toMillis() / 1000.0);
        out.println(
                check.passed()
                        ? "  passed  " + command + " (" + time + ")"
                        : "  FAILED  " + command + " (exit " + check.exitCode() + ", " + time + ")");
        quote(check.output(), check.passed() ? 1 : LINES_OF_A_FAILURE);
    }

    private void describeFailure(AgentOutput agent) {
        if (!agent.stderr().isBlank()) {
            heading("The agent's errors (exit " + agent.exitCode() + ")");
            quote(agent.stderr(), LINES_OF_A_FAILURE);
        }
    }

    private void summarise(RunResult result) {
        Usage usage = result.usage();
        out.println();
        row("Changed", String.join(", ", result.changedFiles()));
        result.tests().ifPresent(tests -> {
            row("Fixed", shortList(tests.fixed()));
            row("Broken", shortList(tests.broken()));
            row("Failing", shortList(tests.stillFailing()));
            row("Missing", shortList(tests.missing()));
        });
        row(
                "Model",
                usage.modelRequests() + " requests, " + usage.inputTokens() + " tokens in, " + usage.outputTokens()
                        + " out");
        row("Cost", usage.cost().map(BigDecimal::toPlainString).orElse(""));
        row("Protections", String.join(", ", result.protections()));
        row("Image", result.imageDigest().orElse(""));
        row(
                "Clean-up",
                (result.cleanup().revoked() ? "token revoked" : "TOKEN NOT CONFIRMED REVOKED") + ", "
                        + (result.cleanup().destroyed() ? "sandboxes destroyed" : "SANDBOXES NOT CONFIRMED GONE"));
        // These name each dropped file but for junk, such as a test runner's cache.
        result.warnings().forEach(warning -> row("Warning", warning));
        out.println();
        out.println(result.status().id() + ": "
                + result.reason().map(RunReason::id).orElse("unknown") + ". " + UntrustedText.line(result.message()));
    }

    private static String shortList(List<String> paths) {
        int more = paths.size() - NAMES_SHOWN;
        return more <= 0
                ? String.join(", ", paths)
                : String.join(", ", paths.subList(0, NAMES_SHOWN)) + " and " + more + " more";
    }

    private void heading(String title) {
        out.println();
        out.println(title);
    }

    private void row(String name, String value) {
        if (!value.isEmpty()) {
            out.printf("%-12s %s%n", name, UntrustedText.line(value));
        }
    }

    /** The margin keeps the sandbox's words from passing for the verdict. */
    private void quote(String text, int lastLines) {
        List<String> lines = text.strip().lines().toList();
        for (String line : lines.subList(Math.max(0, lines.size() - lastLines), lines.size())) {
            out.println("    | " + UntrustedText.block(line));
        }
    }
}
