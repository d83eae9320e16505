package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;

/**
 * The runtimes that an engine offers.
 *
 * @param info the engine's description of itself
 */
record EngineRuntimes(JsonNode info) {
    private static final Pattern GVISOR = Pattern.compile("runsc|gvisor");

    /** Judges by the program too, since the operator chooses the name. Podman calls whichever it used "oci". */
    boolean isGvisor(String reportedName) {
        String name = reportedName.isEmpty() || reportedName.equals("oci")
                ? info.path("DefaultRuntime").asText()
                : reportedName;
        JsonNode runtime = info.path("Runtimes").path(name);
        return GVISOR.matcher(name + " " + runtime.path("path").asText() + " "
                        + runtime.path("runtimeType").asText())
                .find();
    }
}
