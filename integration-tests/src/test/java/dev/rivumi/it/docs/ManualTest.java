package dev.rivumi.it.docs;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the README and docs/ to the code: snippets, links and the tests that they name. */
class ManualTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final Pattern JAVA_BLOCK =
            Pattern.compile("(?:<!-- snippet: (\\S+)#(\\S+) -->\\s*)?```java\n(.*?)```", Pattern.DOTALL);
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]+)[^)]*\\)");
    private static final Pattern SECTION_LINK = Pattern.compile("]\\((?!https?:)([^)#\\s]*)#([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)");
    private static final Pattern TEST_NAME = Pattern.compile("`([A-Z]\\w+Test)(?:\\.(\\w+)\\*?)?`");

    static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs)
                    .filter(path -> path.toString().endsWith(".md"))
                    .toList();
        }
    }

    /** The tutorial's blocks are whole files, which scripts/suites/tutorial compiles and runs. */
    static Stream<Path> pagesWithSnippets() throws IOException {
        return pages().stream().filter(page -> !page.endsWith("tutorial.md"));
    }

    @ParameterizedTest
    @MethodSource("pagesWithSnippets")
    void everyJavaBlockIsCompiledCode(Path page) throws IOException {
        for (MatchResult block : matches(JAVA_BLOCK, page)) {
            assertThat(block.group(1))
                    .as("the snippet marker above:%n%s", block.group(3))
                    .isNotNull();
            Matcher source = Pattern.compile("// snippet " + block.group(2) + "\n(.*?)// end snippet", Pattern.DOTALL)
                    .matcher(Files.readString(ROOT.resolve(block.group(1))));
            assertThat(source.find())
                    .as("snippet %s in %s", block.group(2), block.group(1))
                    .isTrue();
            assertThat(unindented(block.group(3))).as(page.toString()).isEqualTo(unindented(source.group(1)));
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsSomewhere(Path page) throws IOException {
        assertThat(matches(LINK, page))
                .allSatisfy(
                        link -> assertThat(page.resolveSibling(link.group(1))).exists());
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkToASectionFindsItsHeading(Path page) throws IOException {
        for (MatchResult link : matches(SECTION_LINK, page)) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(matches(HEADING, target))
                    .map(heading -> anchor(heading.group(1)))
                    .as("the headings of %s, linked from %s", target, page)
                    .contains(link.group(2));
        }
    }

    @Test
    void theReadmeLeadsToEveryPage() throws IOException {
        List<Path> linked = matches(LINK, ROOT.resolve("README.md")).stream()
                .map(link -> ROOT.resolve(link.group(1)))
                .toList();

        assertThat(pages()).filteredOn(page -> !page.endsWith("README.md")).isSubsetOf(linked);
    }

    @Test
    void everyTestThatAPageNamesExists() throws IOException {
        List<Path> tests;
        try (Stream<Path> files = Files.walk(ROOT)) {
            tests = files.filter(path -> path.toString().endsWith("Test.java")).toList();
        }
        for (Path page : pages()) {
            for (MatchResult name : matches(TEST_NAME, page)) {
                assertThat(tests).as("%s, named in %s", name.group(), page).anySatisfy(test -> {
                    assertThat(test).hasFileName(name.group(1) + ".java");
                    assertThat(test).content().contains(name.group(2) == null ? "class " : "void " + name.group(2));
                });
            }
        }
    }

    private static List<MatchResult> matches(Pattern pattern, Path page) throws IOException {
        return pattern.matcher(Files.readString(page)).results().toList();
    }

    private static String anchor(String heading) {
        return heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").replace(' ', '-');
    }

    private static String unindented(String code) {
        return code.strip().lines().map(String::strip).collect(joining("\n"));
    }
}
