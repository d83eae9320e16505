package dev.rivumi.runtime.trees;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a sandbox's own programs say of a file, to tell whether it has changed without copying it out. A write through
 * {@code mmap} can leave the time alone, so the checksum covers every byte. Sandboxed code can lie here, so this serves
 * only to save that same sandbox's files.
 *
 * @param checksum the CRC and the length, as {@code cksum} prints them
 */
public record FileStamp(String modified, String checksum) {
    private static final String SCRIPT = "stat -c 'at %y %n' \"$@\"; cksum \"$@\"";
    private static final Pattern LINE = Pattern.compile("(?d)(at )?([^/]+) (/.*)");
    private static final int FILES_AT_ONCE = 5_000;
    private static final int MAX_OUTPUT_BYTES = 32 << 20;

    /** Looks at absolute paths. A file that the programs cannot read or name has no stamp, nor has any without them. */
    public static Map<String, FileStamp> ofAll(Sandbox sandbox, List<String> paths) {
        List<String> nameable =
                paths.stream().filter(path -> path.indexOf('\n') < 0).toList();
        Map<String, FileStamp> stamps = new HashMap<>();
        for (int from = 0; from < nameable.size(); from += FILES_AT_ONCE) {
            List<String> some = nameable.subList(from, Math.min(nameable.size(), from + FILES_AT_ONCE));
            stamps.putAll(parse(list(sandbox, some), some));
        }
        return stamps;
    }

    private static String list(Sandbox sandbox, List<String> paths) {
        Command command = Command.of("xargs", "-0", "sh", "-c", SCRIPT, "sh")
                .withFolder("/")
                .withStdin(String.join("\0", paths).getBytes(UTF_8))
                .withMaxOutputBytes(MAX_OUTPUT_BYTES);
        return sandbox.run(command).stdout().text();
    }

    static Map<String, FileStamp> parse(String listing, List<String> paths) {
        Map<String, String> times = new HashMap<>();
        Map<String, String> checksums = new HashMap<>();
        for (String line : listing.split("\n", -1)) {
            Matcher parts = LINE.matcher(line);
            if (parts.matches()) {
                (parts.group(1) != null ? times : checksums).put(parts.group(3), parts.group(2));
            }
        }
        Map<String, FileStamp> stamps = new HashMap<>();
        for (String path : paths) {
            String time = times.get(path);
            String checksum = checksums.get(path);
            if (time != null && checksum != null) {
                stamps.put(path, new FileStamp(time, checksum));
            }
        }
        return stamps;
    }
}
