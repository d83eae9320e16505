package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.config.internal.RemedyWording;
import dev.rivumi.run.UntrustedText;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Consumer;

/**
 * What a command knows of its process.
 *
 * @param out results, and nothing else
 * @param err progress and refusals
 * @param variables the environment
 * @param onStopRequest registers what to do on SIGINT or SIGTERM
 * @param remedies how the library's messages are put to this caller
 */
record Terminal(
        PrintWriter out,
        PrintWriter err,
        Map<String, String> variables,
        Consumer<Runnable> onStopRequest,
        RemedyWording remedies) {

    static Terminal ofProcess() {
        // Patches and JSON are UTF-8 whatever the locale says.
        return new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv(),
                StopSignals::onStopRequest,
                CommandLineTerms.FOR_REQUEST_FILE);
    }

    Terminal with(RemedyWording other) {
        return new Terminal(out, err, variables, onStopRequest, other);
    }

    /** Returns a message of the library's as one safe line, in the caller's terms. */
    String reworded(String message) {
        return UntrustedText.line(remedies.reword(message));
    }

    /** JSON may hold some controls as they are, and terminals obey those. As escapes they are the same JSON. */
    void printJson(String oneLine) {
        out.println(UntrustedText.line(oneLine));
    }
}
