package dev.rivumi.agent.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.loop.FinalAnswer;
import dev.rivumi.agent.loop.RunSupervisor;
import dev.rivumi.core.internal.Texts;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/**
 * The host, over this program's standard streams, which no command can reach. Each line is a JSON object. The host
 * sends the task, and then a {@code reply} to each {@code review}, {@code restore} and {@code time}, always
 * with the time that is left.
 */
final class HostConnection implements RunSupervisor {
    private static final int MAX_REPORT_CHARS = 100_000;
    private static final Duration TRUSTED_FOR = Duration.ofSeconds(1);

    private final BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    private Instant heardAt = Instant.now();
    private Instant deadline = heardAt;

    JsonValue receive() {
        try {
            String line = input.readLine();
            if (line == null) {
                throw new EOFException("The host has stopped answering.");
            }
            JsonValue json = JsonValue.parseOrNull(line);
            heardAt = Instant.now();
            deadline = heardAt.plusMillis(Long.parseLong(json.get("millisLeft").text()));
            return json;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void finish(FinalAnswer answer) {
        send(answer.gaveUp() ? "gaveUp" : "answer", answer.text());
    }

    @Override
    public Instant deadline() {
        // The host's clock stands still while the host is paused, and this one does not.
        if (Instant.now().isAfter(heardAt.plus(TRUSTED_FOR))) {
            ask("time", "");
        }
        return deadline;
    }

    @Override
    public void progress(String message) {
        send("progress", message);
    }

    @Override
    public Optional<String> review() {
        return Optional.of(ask("review", "")).filter(objections -> !objections.isEmpty());
    }

    @Override
    public String restore(String path) {
        return ask("restore", path);
    }

    private String ask(String kind, String text) {
        send(kind, text);
        return receive().get("reply").text();
    }

    private static void send(String kind, String text) {
        System.out.println(JsonValue.object().with(kind, Texts.shorten(text, MAX_REPORT_CHARS)));
    }
}
