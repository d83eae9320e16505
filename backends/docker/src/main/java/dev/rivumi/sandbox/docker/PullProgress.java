package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Sums up the engine's lines about a pull, and reports now and then. */
final class PullProgress {
    private static final int MOST_LAYERS = 1000;

    private record Layer(long fetched, long size) {}

    private final Consumer<String> report;
    private final Duration interval;
    private final Map<String, Layer> layers = new HashMap<>();
    private Deadline nextReport = Deadline.after(Duration.ZERO);

    PullProgress(Consumer<String> report, Duration interval) {
        this.report = report;
        this.interval = interval;
    }

    void accept(JsonNode line) {
        String id = SandboxTexts.quote(line.path("id").asText());
        String status = line.path("status").asText();
        if (status.equals("Downloading") && (layers.size() < MOST_LAYERS || layers.containsKey(id))) {
            layers.put(
                    id,
                    new Layer(
                            line.at("/progressDetail/current").asLong(),
                            line.at("/progressDetail/total").asLong()));
        } else if (status.equals("Download complete")) {
            layers.computeIfPresent(id, (ignored, layer) -> new Layer(layer.size(), layer.size()));
        }
        if (!layers.isEmpty() && nextReport.hasPassed()) {
            nextReport = Deadline.after(interval);
            long fetched = layers.values().stream().mapToLong(Layer::fetched).sum();
            long size = layers.values().stream().mapToLong(Layer::size).sum();
            report.accept((fetched >> 20) + " of " + (size >> 20) + " MiB" + (fetched < size ? "" : ", unpacking"));
        }
    }
}
