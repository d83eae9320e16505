package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.SandboxInfo;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * All that a sandbox may leave on the host. It is recorded before any of it exists, so that another process can remove
 * it after a crash.
 *
 * @param marker a random word on the command line of its processes; empty if the record was never finished
 * @param gitClaim its claim on a {@link GitPlaceholder}
 */
record Footprint(
        SandboxInfo info,
        String marker,
        List<Path> cgroups,
        @Nullable Path gitClaim) {
    private static final String LABEL = "label.";
    private static final String CGROUP = "cgroup.";

    /** Reads the format of {@link Properties}. */
    static Footprint parse(String id, String text) throws IOException {
        Properties fields = new Properties();
        fields.load(new StringReader(text));
        Map<String, String> labels = new HashMap<>();
        List<Path> cgroups = new ArrayList<>();
        for (String name : fields.stringPropertyNames()) {
            if (name.startsWith(LABEL)) {
                labels.put(name.substring(LABEL.length()), fields.getProperty(name));
            } else if (name.startsWith(CGROUP)) {
                cgroups.add(Path.of(fields.getProperty(name)));
            }
        }
        String created = fields.getProperty("created", "");
        String claim = fields.getProperty("git");
        return new Footprint(
                SandboxInfo.of(
                        id, labels, Instant.ofEpochMilli(created.matches("[0-9]{1,18}") ? Long.parseLong(created) : 0)),
                fields.getProperty("marker", ""),
                cgroups,
                claim == null ? null : Path.of(claim));
    }

    String format() {
        StringBuilder text = new StringBuilder();
        append(text, "created", info.createdAt().toEpochMilli());
        append(text, "marker", marker);
        info.labels().forEach((name, value) -> append(text, LABEL + name, value));
        for (int i = 0; i < cgroups.size(); i++) {
            append(text, CGROUP + i, cgroups.get(i));
        }
        if (gitClaim != null) {
            append(text, "git", gitClaim);
        }
        return text.toString();
    }

    /** Removes what outlives the processes. The kernel refuses to remove a cgroup that still holds one. */
    void removeFiles() throws IOException {
        for (Path cgroup : cgroups) {
            Files.deleteIfExists(cgroup);
        }
        if (gitClaim != null) {
            GitPlaceholder.release(gitClaim);
        }
    }

    private static void append(StringBuilder text, String name, Object value) {
        String escaped =
                value.toString().replace("\\", "\\\\").replace("\n", "\\n").replace("\r", "\\r");
        text.append(name).append('=').append(escaped).append('\n');
    }
}
