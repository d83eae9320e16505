package dev.rivumi.request;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.internal.PathPatterns;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AllowedPathsTest {
    @ParameterizedTest
    @CsvSource({
        "src/**, src/a/b.py, true",
        "src/**, src, false",
        "src/**, src2/a, false",
        "src/**, SRC/a, false",
        "src/, src/a/b, true",
        "**, .env, true",
        "*.py, a.py, true",
        "*.py, src/a.py, false",
        "**/*.py, a.py, true",
        "**/src/main/**, m/src/main/A.java, true",
        "**/src/main/**, xsrc/main/A.java, false",
        "a?c, a😀c, true",
        "a?c, a/c, false",
        "app/[id]/*, app/[id]/page.tsx, true",
        "app/[id]/*, app/i/page.tsx, false",
        "a.py, a.py, true",
        "a.py, aXpy, false",
        "** !src/gen/**, src/gen/a, false",
        "!src/gen/** **, src/gen/a, false",
        "** !src/gen, src/gen/a/b, false",
        "** !src/gen, src/generic, true",
        "** !.github/, .GitHub/ci.yml, false",
        "** !a?, aß, false",
        "a !a, a, false",
        "!a, b, false"
    })
    void matches(String patterns, String path, boolean allowed) {
        assertThat(AllowedPaths.of(List.of(patterns.split(" "))).allows(path)).isEqualTo(allowed);
    }

    @Test
    void tellsExactNamesAndWhichFoldersMatter() {
        PathPatterns allowed = new PathPatterns(List.of("src/*/*.py", "out/report.txt", "lib/**", "!lib/vendor"));

        assertThat(List.of("out/report.txt", "src/a/b.py"))
                .filteredOn(allowed::allowsByName)
                .containsExactly("out/report.txt");
        assertThat(List.of("src", "src/a", "src/a/b", "out", "ou", "lib/x", "lib/vendor", "docs"))
                .filteredOn(allowed::mayAllowBelow)
                .containsExactly("src", "src/a", "out", "lib/x");
        assertThatThrownBy(() -> AllowedPaths.of(List.of("/a"))).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void agreesWithARegularExpressionAndNeverPrunesAMatch() {
        // The long name carries the automaton's state across machine words.
        List<String> names = List.of("a", "b", "ab", "aab", "l".repeat(61));
        List<String> globs = List.of("**", "**", "*", "a", "b", "a*", "*b", "?", "*a*b", "?*", "l".repeat(61));
        Random random = new Random(4);
        int matched = 0;
        for (int round = 0; round < 30_000; round++) {
            String glob = pick(random, globs);
            String path = pick(random, names);
            PathPatterns allowed = new PathPatterns(List.of(glob));
            boolean expected = regex(glob).matcher(path).matches();

            assertThat(allowed.allows(path)).as("%s on %s", glob, path).isEqualTo(expected);
            for (int slash = path.indexOf('/'); expected && slash > 0; slash = path.indexOf('/', slash + 1)) {
                assertThat(allowed.mayAllowBelow(path.substring(0, slash))).isTrue();
            }
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isGreaterThan(2000);
    }

    @Test
    void patternsThatDefeatBacktrackingFinish() {
        AllowedPaths allowed = AllowedPaths.of(List.of("*a".repeat(120) + "b", "**/a/".repeat(45) + "b"));

        assertThat(allowed.allows("a".repeat(255))).isFalse();
        assertThat(allowed.allows("a/".repeat(99) + "a")).isFalse();
        assertThat(allowed.allows("a".repeat(254) + "b")).isTrue();
    }

    @Test
    void needsOnlyTheJdkSoThatTheBundledAgentCanCarryIt() throws Exception {
        URL classes = AllowedPaths.class.getProtectionDomain().getCodeSource().getLocation();
        try (URLClassLoader alone = new URLClassLoader(new URL[] {classes}, null)) {
            Class<?> type = alone.loadClass(AllowedPaths.class.getName());
            Object allowed = type.getMethod("of", List.class).invoke(null, List.of("é/**", "!x"));

            assertThat(type.getMethod("allows", String.class).invoke(allowed, "é/a"))
                    .isEqualTo(true);
        }
    }

    private static String pick(Random random, List<String> parts) {
        return random.ints(1 + random.nextInt(4), 0, parts.size())
                .mapToObj(parts::get)
                .collect(Collectors.joining("/"));
    }

    private static Pattern regex(String glob) {
        return Pattern.compile(glob.replaceAll("\\*\\*$", ".+")
                .replace("**/", "(.+/){0,1}")
                .replace("*", "[^/]*")
                .replace("?", "[^/]"));
    }
}
