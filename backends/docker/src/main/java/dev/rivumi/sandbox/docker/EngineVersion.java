package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.internal.SandboxTexts;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What was agreed with an engine.
 *
 * @param api the version that prefixes every path, such as {@code 1.44}
 * @param architecture the processor of the engine's machine
 * @param isPodman whether it is Podman, whose mount options differ
 */
record EngineVersion(String api, String architecture, boolean isPodman) {
    private static final Pattern API = Pattern.compile("1\\.([0-9]{1,4})");

    /** Docker 19.03. */
    private static final int OLDEST = 40;

    private static final int PREFERRED = 44;

    /** Chooses from the answer to {@code GET /version}. No one version is accepted by every engine. */
    static EngineVersion negotiate(JsonNode offer) {
        int newest = minor(offer.path("ApiVersion"));
        if (newest < OLDEST) {
            throw SandboxException.unavailable(
                    "The engine offers API version '"
                            + SandboxTexts.quote(offer.path("ApiVersion").asText()) + "', and 1." + OLDEST
                            + " is needed.",
                    "Use Docker 19.03 or Podman 4, or newer.");
        }
        if (!offer.path("Os").asText().equals("linux")) {
            throw SandboxException.unavailable(
                    "The engine does not run Linux containers.", "Switch it to Linux containers.");
        }
        int chosen = Math.max(Math.min(newest, PREFERRED), minor(offer.path("MinAPIVersion")));
        return new EngineVersion(
                "1." + chosen,
                SandboxTexts.quote(offer.path("Arch").asText()),
                offer.path("Components").findValuesAsText("Name").contains("Podman Engine"));
    }

    private static int minor(JsonNode version) {
        Matcher matcher = API.matcher(version.asText());
        return matcher.matches() ? Integer.parseInt(matcher.group(1)) : 0;
    }
}
