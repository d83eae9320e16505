package dev.rivumi.cli;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One finished invocation of the command-line host. */
record Cli(int status, String out, String err) {
    /** A model for agents that never call it. */
    static final Map<String, String> UNUSED_MODEL =
            Map.of("OPENAI_API_KEY", "made-up", "OPENAI_MODEL", "m", "OPENAI_BASE_URL", "http://127.0.0.1:1/v1");

    static Cli run(String... args) {
        return run(UNUSED_MODEL, args);
    }

    static Cli run(Map<String, String> variables, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        Terminal terminal = new Terminal(
                new PrintWriter(out), new PrintWriter(err), variables, action -> {}, CommandLineTerms.FOR_REQUEST_FILE);
        return new Cli(Main.execute(terminal, List.of(args)), out.toString(), err.toString());
    }

    /** The host as a process of its own, for what only a process has: signals, a locale, an exit status. */
    static ProcessBuilder process(Path temporaryFolder, String... args) {
        List<String> argv = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + temporaryFolder,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        argv.addAll(List.of(args));
        ProcessBuilder builder = new ProcessBuilder(argv);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().putAll(UNUSED_MODEL);
        return builder;
    }

    /** Standard output, which must be exactly one JSON value. */
    JsonNode json() throws IOException {
        return new ObjectMapper()
                .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out);
    }
}
