package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.ModelReply.ToolCall;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Edits that keep what the model cannot see, and searches. */
class ToolboxTest {
    private final MemoryWorkspace workspace = new MemoryWorkspace();
    private final Toolbox toolbox = Toolbox.forFiles(workspace, path -> true)
            .with(new CommandTools(workspace, () -> Instant.now().plusSeconds(600)).toolsNamingTheShell());

    static Stream<Arguments> edits() {
        return Stream.of(
                Arguments.of("a\r\nb\nc\r\nd\n", "a\nb\nc", "a\nB\nc", "a\r\nB\nc\r\nd\n"),
                Arguments.of("a\r\nb\nc\r\n", "a\nb\nc\n", "new\na\nb\nc\n", "new\r\na\r\nb\nc\r\n"),
                Arguments.of("a\r\nb\nc\r\n", "a\nb\nc\n", "b\nc\n", "b\nc\r\n"),
                Arguments.of("a\nb\r\nc", "c", "c\nd", "a\nb\r\nc\r\nd"),
                Arguments.of("a\rb\r", "a\nb", "a\nand\nb", "a\rand\rb\r"),
                Arguments.of("a\r\nb\r\n", "a\r\n", "a\n", "a\nb\r\n"),
                Arguments.of("café=1\nthé=2\n", "=2", "=3", "café=1\nthé=3\n"));
    }

    @ParameterizedTest
    @MethodSource("edits")
    void anEditLeavesEveryOtherByteAsItWas(String before, String from, String to, String after) {
        workspace.write("f", before.getBytes(ISO_8859_1));

        assertThat(replace(from, to)).startsWith("Replaced 1");
        assertThat(workspace.files.get("f")).isEqualTo(after.getBytes(ISO_8859_1));
    }

    @Test
    void aLatin1FileCanBeReadButNotGarbled() {
        byte[] latin1 = "café=1\n".getBytes(ISO_8859_1);
        workspace.write("f", latin1);

        assertThat(call("read_file", "path", "f")).isEqualTo("1\tcaf\uFFFD=1\n");
        assertThat(replace("=1", "=é")).contains("not in UTF-8");
        assertThat(call("write_file", "path", "f", "content", "caf\uFFFD=2\n")).contains("not in UTF-8");
        assertThat(workspace.files.get("f")).isEqualTo(latin1);
    }

    @Test
    void aByteOrderMarkIsHiddenAndKeptOnce() {
        workspace.write("f", "\uFEFFold\r\n".getBytes(UTF_8));

        assertThat(call("read_file", "path", "f")).isEqualTo("1\told\n");
        for (String content : new String[] {"new\n", "\uFEFFnew\n"}) {
            call("write_file", "path", "f", "content", content);
            assertThat(workspace.files.get("f")).asString(UTF_8).isEqualTo("\uFEFFnew\r\n");
        }
    }

    @Test
    void anEditThatChangesNothingSaysSo() {
        workspace.write("f", "same".getBytes(UTF_8));

        assertThat(replace("same", "same")).contains("Nothing changed");
    }

    @Test
    void theModelIsToldWhenThereIsNoBash() {
        assertThat(toolbox.specs()).anyMatch(tool -> tool.description().contains("there is no bash"));
    }

    @Test
    void searchesByExpressionOrPlainTextInTheFilesThatMatch() {
        workspace.write("src/a.py", "def add(a, b):\n    return a[0] + b\n".getBytes(UTF_8));
        workspace.write("web/a.ts", "function add() {}\n".getBytes(UTF_8));

        assertThat(search("^(?:def|function)\\s+\\w{3}\\(", "")).hasLineCount(2);
        assertThat(search("(?i)\\bADD\\b", "*.{js,ts}")).isEqualTo("web/a.ts:1:function add() {}");
        assertThat(search("a[0] + b", "src/**")).startsWith("src/a.py:2:");
        assertThat(search("add(", "!*.ts"))
                .contains("src/a.py:1:", "plain text")
                .doesNotContain("web/");
        assertThat(search("add", "../*")).contains("glob is malformed");
    }

    @Test
    void searchesMoreThanAHundredThousandFiles() {
        for (int i = 0; i < 120_000; i++) {
            workspace.write("d" + i / 100 + "/f" + i, ("value " + i).getBytes(UTF_8));
        }

        assertThat(search("ue 9{5}$", "")).isEqualTo("d999/f99999:1:value 99999");
    }

    static Stream<String> endless() {
        return Stream.of(
                "(.*a){30}b",
                "a+" + "(|)".repeat(80) + "b",
                "a+" + "$?".repeat(80) + "b",
                "a+(((){9999}){9999}){9999}b");
    }

    @ParameterizedTest
    @MethodSource("endless")
    void anExpressionThatWouldNeverEndIsStopped(String pattern) throws ToolException {
        LineSearch search = new LineSearch(pattern, Duration.ofMillis(100));

        search.searchIn("f", "a".repeat(60).getBytes(UTF_8));

        assertThat(search.report()).contains("ran out of time");
    }

    private String search(String pattern, String glob) {
        return call("search_files", "pattern", pattern, "glob", glob);
    }

    private String replace(String from, String to) {
        return call("replace_text", "path", "f", "old_text", from, "new_text", to);
    }

    private String call(String tool, String... namesAndValues) {
        JsonValue arguments = JsonValue.object();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            arguments = arguments.with(namesAndValues[i], namesAndValues[i + 1]);
        }
        return toolbox.call(new ToolCall("id", tool, arguments, "")).text();
    }
}
