package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.docker.Engine.Query;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Marks containers as sandboxes and finds them again. A prefix keeps a spec's labels apart from the image's. */
final class ContainerLabels {
    private static final String ID = "dev.rivumi.sandbox";
    private static final String PREFIX = "dev.rivumi.label.";

    private ContainerLabels() {}

    static Map<String, String> of(SandboxSpec spec) {
        Map<String, String> labels = new HashMap<>(Map.of(ID, spec.id()));
        spec.labels().forEach((name, value) -> labels.put(PREFIX + name, value));
        return labels;
    }

    static List<SandboxInfo> list(Engine engine, Map<String, String> wanted) {
        List<String> filter = new ArrayList<>(List.of(ID));
        wanted.forEach((name, value) -> filter.add(PREFIX + name + "=" + value));
        // Without "all", a container that was created and never started would be missed.
        Query query = Query.get("/containers/json").with("all", "true").filteredBy("label", filter);
        List<SandboxInfo> found = new ArrayList<>();
        for (JsonNode container : engine.call(query).orThrow("list containers")) {
            SandboxInfo info = describe(container);
            // A container of an image that was committed from a sandbox has its labels too.
            if (EngineAnswer.texts(container.path("Names")).contains("/" + Container.nameOf(info.id()))) {
                found.add(info);
            }
        }
        return found;
    }

    private static SandboxInfo describe(JsonNode container) {
        Map<String, String> labels = new HashMap<>();
        for (Map.Entry<String, JsonNode> label : container.path("Labels").properties()) {
            if (label.getKey().startsWith(PREFIX)) {
                labels.put(
                        label.getKey().substring(PREFIX.length()),
                        label.getValue().asText());
            }
        }
        return SandboxInfo.of(
                container.path("Labels").path(ID).asText(),
                labels,
                Instant.ofEpochSecond(container.path("Created").asLong()));
    }
}
