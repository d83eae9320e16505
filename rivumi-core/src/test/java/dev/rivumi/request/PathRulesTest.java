package dev.rivumi.request;

import static dev.rivumi.request.Requests.DEFAULT;
import static dev.rivumi.request.Requests.problems;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathRulesTest {
    private static final RequestValidator PORTABLE = RequestValidator.of(
            RequestPolicy.narrow().toBuilder().textOnly(false).build());

    @ParameterizedTest(name = "{index}")
    @ValueSource(
            strings = {
                "",
                "/etc/passwd",
                "C:/x",
                "..",
                "a/../b",
                "./a",
                "a//b",
                "a/",
                "a\\b",
                "a\0",
                "a\nb",
                "a\177",
                "a\u0085",
                "a\u202Eb",
                "a\ud800",
                ".git",
                ".git/config",
                "sub/.GIT/hooks/x",
                ".gIt./x",
                ".git /x",
                "GIT~1/x",
                ".git::$INDEX_ALLOCATION/x",
                ".g\u200Cit/config"
            })
    void refuses(String path) {
        assertThat(codes(path)).containsExactly("invalid_source_path");
    }

    @ParameterizedTest(name = "{index}")
    @ValueSource(
            strings = {
                "Makefile",
                ".env",
                ".gitignore",
                ".github/workflows/ci.yml",
                "a.git/x",
                "my file.txt",
                " a ",
                "a..b",
                "...",
                "日本語/ファイル.py",
                "می\u200Cخواهم.txt",
                "😀",
                "e\u0301",
                "app/[id]/(x)/$y.tsx",
                "-rf",
                "a\"b'c",
                "a:b",
                "*",
                "~"
            })
    void accepts(String path) {
        assertThat(codes(path)).isEmpty();
    }

    @Test
    void lengthsCountBytes() {
        assertThat(codes("€".repeat(85), ("d".repeat(255) + "/").repeat(3) + "x/" + "f".repeat(254)))
                .isEmpty();
        assertThat(codes("€".repeat(85) + "x", "dddddddddddd/".repeat(79) + "f", "d/".repeat(100) + "f"))
                .hasSize(3);
    }

    @ParameterizedTest(name = "{index}")
    @CsvSource({
        "a, a",
        "README, readme",
        "Src/a, src/b",
        "é, e\u0301",
        "É/x, e\u0301/y",
        "straße, STRASSE",
        "ς, σ",
        "a, a/b",
        "a/b/c, A/b"
    })
    void collide(String first, String second) {
        boolean everywhere = second.equals(first) || second.startsWith(first + "/");

        assertThat(codes(PORTABLE, first, "a.txt", "a-b", second)).containsExactly("duplicate_source_path");
        assertThat(codes(first, "a.txt", "a-b", second))
                .isEqualTo(everywhere ? List.of("duplicate_source_path") : List.of());
    }

    @Test
    void collisionsAreExactlyThoseOfAPairwiseComparison() {
        Random random = new Random(2);
        for (int round = 0; round < 3000; round++) {
            List<String> paths = new ArrayList<>();
            for (int i = random.nextInt(4); i >= 0; i--) {
                paths.add(randomPath(random, List.of("a", "A", "a b", "a.b", "b", "c", "d")));
            }
            boolean expected = false;
            boolean exactly = false;
            for (int i = 0; i < paths.size(); i++) {
                for (int j = 0; j < i; j++) {
                    expected |= collidePairwise(
                            paths.get(i).split("/", -1), paths.get(j).split("/", -1));
                    exactly |= (paths.get(i) + "/").startsWith(paths.get(j) + "/")
                            || paths.get(j).startsWith(paths.get(i) + "/");
                }
            }
            assertThat(!codes(paths.toArray(String[]::new)).isEmpty())
                    .as("%s", paths)
                    .isEqualTo(exactly);
            assertThat(!codes(PORTABLE, paths.toArray(String[]::new)).isEmpty())
                    .as("%s", paths)
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "'a/l>../b, b>a, c>., d>missing/x, e>a/l/l/', true",
        "'l>../x', false",
        "'a/l>../../x', false",
        "'l>../workspace/x', false",
        "'here>., l>here/..', false",
        "'a/b/up>../.., a/l>b/up/..', false",
        "'a>b, b>a', false",
        "'l>.git/config', false"
    })
    void linksStayInsideTheTreeOnlyUnderTheNarrowRules(String links, boolean accepted) {
        RunRequest.Builder request = PORTABLE.request("x");
        RunRequest.Builder byDefault = DEFAULT.request("x");
        for (String link : links.split(", ", -1)) {
            SourceFile file = SourceFile.link(link.split(">", -1)[0], link.split(">", -1)[1]);
            request.file(file);
            byDefault.file(file);
        }
        assertThat(problems(byDefault::build)).isEmpty();
        assertThat(problems(request::build).isEmpty()).isEqualTo(accepted);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void noAcceptedLinkLeadsTheKernelOutOfTheTree(@TempDir Path temp) throws IOException {
        Random random = new Random(3);
        int resolved = 0;
        for (int round = 0; round < 3000; round++) {
            List<SourceFile> links = new ArrayList<>();
            for (String path : List.of("l", "d/l", "d/d/l")) {
                links.add(SourceFile.link(path, randomPath(random, List.of("..", "..", ".", "d", "d", "l"))));
            }
            if (!problems(() -> PORTABLE.request("x").files(links).build()).isEmpty()) {
                continue;
            }
            Path root = temp.toRealPath().resolve("tree" + round);
            Files.createDirectories(root.resolve("d/d"));
            for (SourceFile link : links) {
                Files.createSymbolicLink(
                        root.resolve(link.path()), Path.of(link.linkTarget().orElseThrow()));
            }
            for (SourceFile link : links) {
                if (Files.exists(root.resolve(link.path()))) {
                    assertThat(root.resolve(link.path()).toRealPath())
                            .as("%s", links)
                            .startsWithRaw(root);
                    resolved++;
                }
            }
        }
        assertThat(resolved).isGreaterThan(500);
    }

    private static boolean collidePairwise(String[] a, String[] b) {
        for (int i = 0; i < Math.min(a.length, b.length); i++) {
            if (!a[i].equals(b[i])) {
                return a[i].toLowerCase(Locale.ROOT).equals(b[i].toLowerCase(Locale.ROOT));
            }
        }
        return true;
    }

    private static String randomPath(Random random, List<String> names) {
        return random.ints(1 + random.nextInt(3), 0, names.size())
                .mapToObj(names::get)
                .collect(Collectors.joining("/"));
    }

    private static List<String> codes(String... paths) {
        return codes(DEFAULT, paths);
    }

    private static List<String> codes(RequestValidator validator, String... paths) {
        RunRequest.Builder request = validator.request("x");
        for (String path : paths) {
            request.file(path, "");
        }
        return problems(request::build).stream()
                .map(problem -> problem.split(" ", 2)[0])
                .toList();
    }
}
