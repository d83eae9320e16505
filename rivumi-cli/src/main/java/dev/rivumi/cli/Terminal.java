package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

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
 */
record Terminal(PrintWriter out, PrintWriter err, Map<String, String> variables, Consumer<Runnable> onStopRequest) {
    static Terminal ofProcess() {
        // Patches and JSON are UTF-8 whatever the locale says.
        return new Terminal(
                new PrintWriter(System.out, true, UTF_8),
                new PrintWriter(System.err, true, UTF_8),
                System.getenv(),
                Signals::onStopRequest);
    }

    /** JSON may hold some controls as they are, and terminals obey those. As escapes they are the same JSON. */
    void printJson(String oneLine) {
        out.println(UntrustedText.line(oneLine));
    }
}
