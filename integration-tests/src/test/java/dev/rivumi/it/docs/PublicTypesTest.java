package dev.rivumi.it.docs;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the listings of the public API against the manual. */
class PublicTypesTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final Pattern TYPE = Pattern.compile("(?ms)^\\w[^\\n]*?(?:class|interface) ([\\w.$]+)(.*?)^}");
    private static final Pattern CODE = Pattern.compile("(?s)```.*?```|`[^`]*`");

    @Test
    void everyPublicTypeIsInTheManualOrReachedFromIt() throws IOException {
        Map<String, String> signatures = new HashMap<>();
        for (String module : found("(?<=<module>).+(?=</module>)", Files.readString(ROOT.resolve("pom.xml")))) {
            Path listing = ROOT.resolve(module + "/public-api.txt");
            if (Files.exists(listing)) {
                TYPE.matcher(Files.readString(listing))
                        .results()
                        .forEach(type -> signatures.put(type.group(1), type.group(2)));
            }
        }
        Set<String> shown = wordsInTheManualsCode();

        Deque<String> open = new ArrayDeque<>(signatures.keySet());
        open.removeIf(type -> !shown.contains(type.substring(type.lastIndexOf('.') + 1)));
        Set<String> reached = new HashSet<>();
        while (!open.isEmpty()) {
            String type = open.pop();
            if (reached.add(type)) {
                open.addAll(found("dev\\.rivumi[\\w.$]+", signatures.getOrDefault(type, "")));
            }
        }

        assertThat(signatures.keySet())
                .as("public types that the manual does not lead to")
                .isNotEmpty()
                .filteredOn(type -> !reached.contains(type))
                .isEmpty();
    }

    private static Set<String> wordsInTheManualsCode() throws IOException {
        Set<String> words = new HashSet<>();
        try (Stream<Path> files = Files.walk(ROOT.resolve("docs"))) {
            for (Path page :
                    files.filter(file -> file.toString().endsWith(".md")).toList()) {
                CODE.matcher(Files.readString(page))
                        .results()
                        .forEach(code -> words.addAll(found("\\w+", code.group())));
            }
        }
        return words;
    }

    private static Set<String> found(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .collect(toSet());
    }
}
