package dev.rivumi.sandbox.docker;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An image that the engine has.
 *
 * @param id what containers are created from, so that moving a tag changes nothing
 * @param pinned a name that can mean no other image: with the registry's digest if there is one, or else the id
 * @param variables what it sets for its programs, such as {@code PATH}
 * @param volumes the folders for which the engine would make volumes of unlimited size
 */
record ResolvedImage(String id, ImageName pinned, Map<String, String> variables, List<String> volumes) {
    static ResolvedImage of(ImageName name, JsonNode description) {
        String id = description.path("Id").asText();
        List<String> volumes = new ArrayList<>();
        description.at("/Config/Volumes").fieldNames().forEachRemaining(volumes::add);
        ImageName pinned = name.hasDigest()
                ? name
                : EngineAnswer.texts(description.path("RepoDigests")).stream()
                        .filter(known -> isOf(name.repository(), known))
                        .findFirst()
                        .map(ImageName::parse)
                        .orElseGet(() -> ImageName.parse(id));
        return new ResolvedImage(id, pinned, variables(description.at("/Config/Env")), volumes);
    }

    String digest() {
        return pinned.hasDigest() ? pinned.version() : id;
    }

    /** Docker shortens the names of its own registry, and Podman spells them out. */
    private static boolean isOf(String repository, String repoDigest) {
        return repoDigest.startsWith(repository.replaceFirst("^(docker\\.io/)?(library/)?", "") + "@")
                || ("/" + repoDigest).contains("/" + repository + "@");
    }

    private static Map<String, String> variables(JsonNode assignments) {
        Map<String, String> variables = new HashMap<>();
        for (String assignment : EngineAnswer.texts(assignments)) {
            int equals = assignment.indexOf('=');
            if (equals > 0) {
                variables.put(assignment.substring(0, equals), assignment.substring(equals + 1));
            }
        }
        return variables;
    }
}
