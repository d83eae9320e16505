package dev.rivumi.request;

import static dev.rivumi.request.Requests.DEFAULT;
import static dev.rivumi.request.Requests.MAPPER;
import static dev.rivumi.request.Requests.json;
import static dev.rivumi.request.Requests.problems;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.rivumi.ChildJvm;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Content is streamed past the JSON parser, and must come out as if the parser had read it. */
class InlineContentTest {
    private static final List<String> PIECES = List.of(
            "a",
            " {",
            "é",
            "😀",
            "\\\"",
            "\\\\",
            "\\/",
            "\\b",
            "\\f",
            "\\n",
            "\\r",
            "\\t",
            "\\u0000",
            "\\u20Ac",
            "\\ud83d\\ude00",
            "\\\\u0041",
            "\u007f",
            "x".repeat(997));

    @Test
    void randomTextIsReadAsJacksonReadsItAndSurvivesWriting() throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            String string = random.ints(random.nextInt(1_000), 0, PIECES.size() - round % 2)
                    .mapToObj(PIECES::get)
                    .filter(piece -> !piece.equals("\\u0000") || random.nextInt(100) == 0)
                    .collect(Collectors.joining("", "\"", "\""));

            RunRequest request = Requests.parse(
                    DEFAULT, json("files", "{`a`: " + string + "}").getBytes(UTF_8));

            assertThat(request.files()).containsExactly(SourceFile.text("a", MAPPER.readValue(string, String.class)));
            assertThat(DEFAULT.parse(Requests.written(request)).files()).isEqualTo(request.files());
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"\\x", "\\u12g4", "\\u12", "\t", "\n", "` `"})
    void aSyntaxErrorIsPlacedAsInAnyOtherString(String fault) {
        String value = "{`a`: `1`,\n`b`: `2\\n`, `c`: `" + "é\\n".repeat(80) + fault + "`}";

        assertThat(messageOf(json("files", value)))
                .contains("is not valid JSON at line")
                .isEqualTo(messageOf(json("labels", value)));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3_070, 3_071, 3_072, 3_073, 6_143, 100_000})
    void base64IsDecodedAndNothingMayFollowItsPadding(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        String wrapped = Base64.getMimeEncoder().encodeToString(bytes).replace("\r\n", "\\r\\n");

        assertThat(DEFAULT.parse(base64(wrapped)).files()).containsExactly(SourceFile.binary("a", bytes));
        for (String stray : List.of(size % 3 == 0 ? "=" : "AAAA", " ", "AAA\u0141")) {
            assertThat(problems(() -> DEFAULT.parse(base64(wrapped + stray))))
                    .containsExactly("invalid_file_content /files/0/base64");
        }
    }

    @Test
    void theLargestFileIsWrittenAndReadInASmallHeap(@TempDir Path folder) throws Exception {
        assertThat(ChildJvm.run(
                        "32m",
                        InlineContentTest.class,
                        folder.resolve("request.json").toString()))
                .containsExactly("134217728 true", "134217728 true");
    }

    @Test
    void theRepositoryAndTheWarningsSurviveJson() throws IOException {
        Tree repository = Tree.of(List.of(Entry.file("objects/pack", false, Content.of(new byte[] {0, -1}))));
        RunRequest request = Requests.NARROW
                .request("Fix it.")
                .loaded(new Loaded(Tree.EMPTY, repository, List.of("Left out 'clé'.", "a\nb", "x".repeat(9_000))))
                .build();

        RunRequest read = Requests.NARROW.parse(Requests.written(request));

        assertThat(read.repository()).isEqualTo(repository);
        assertThat(read.warnings()).isEqualTo(request.warnings()).hasSize(3).startsWith("Left out 'clé'.", "a\\nb");
    }

    @Test
    void aRepositoryIsHeldToTheHostsCap() {
        Tree repository = Tree.of(List.of(
                Entry.file("a", false, Content.of(new byte[1 << 20])),
                Entry.file("b", false, Content.of(new byte[1]))));
        RunRequest request = DEFAULT.request("Fix it.")
                .loaded(new Loaded(Tree.EMPTY, repository, List.of()))
                .build();

        assertThatThrownBy(() -> Requests.NARROW.validate(request))
                .hasMessageContaining("source_tree_too_large")
                .hasMessageContaining("less history");
    }

    public static void main(String[] arguments) throws IOException {
        for (String block : List.of("a line of text that ends in €\n".repeat(2_048), "\0".repeat(65_536))) {
            Content content = new Spool().write(out -> {
                for (int i = 0; i < 2_048; i++) {
                    out.write(block.getBytes(UTF_8));
                }
            });
            Tree tree = Tree.of(List.of(Entry.file("large", false, content)));
            try (OutputStream out = Files.newOutputStream(Path.of(arguments[0]))) {
                DEFAULT.request("Fix it.")
                        .loaded(new Loaded(tree, Tree.EMPTY, List.of()))
                        .build()
                        .writeJson(out);
            }
            RunRequest read = DEFAULT.parse(Path.of(arguments[0]));
            System.out.println(read.totalBytes() + " " + read.tree().equals(tree));
        }
    }

    private static String base64(String text) {
        return json("files", "[{`path`: `a`, `base64`: `" + text + "`}]");
    }

    private static String messageOf(String request) {
        return catchThrowableOfType(RequestRefusedException.class, () -> DEFAULT.parse(request))
                .problems()
                .get(0)
                .message();
    }
}
