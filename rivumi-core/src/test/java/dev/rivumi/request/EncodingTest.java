package dev.rivumi.request;

import static dev.rivumi.request.Requests.DEFAULT;
import static dev.rivumi.request.Requests.NARROW;
import static dev.rivumi.request.Requests.json;
import static dev.rivumi.request.Requests.parse;
import static dev.rivumi.request.Requests.problems;
import static dev.rivumi.request.Requests.written;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EncodingTest {
    private static final String CLEAN =
            json("files", "{\n`é/日本.txt`: `\uFEFF" + "a😀€\\r\\n".repeat(5000) + "`\n}") + "\n";

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aFileAsWindowsSavesItReadsLikeACleanOne(String charset) throws Exception {
        String expected = written(DEFAULT.parse(CLEAN));
        for (String saved : List.of(CLEAN, "\uFEFF" + CLEAN.replace("\n", "\r\n"), "\uFEFF\uFEFF\r\n" + CLEAN)) {
            byte[] bytes = saved.getBytes(Charset.forName(charset));
            assertThat(written(parse(DEFAULT, bytes))).isEqualTo(expected);
            assertThat(written(DEFAULT.parse(bytes))).isEqualTo(expected);
            assertThat(written(DEFAULT.parse(byteByByte(bytes)))).isEqualTo(expected);
        }
        assertThat(written(DEFAULT.parse("\uFEFF" + CLEAN))).isEqualTo(expected);
    }

    @Test
    void aLegacyEncodingIsNamedAsTheCause() {
        assertThatThrownBy(() -> DEFAULT.parse(json("instruction", "`café`").getBytes(ISO_8859_1)))
                .hasMessageContainingAll(
                        "invalid_json at /instruction", "column 22", "Windows-1252", "Save it as UTF-8");
    }

    @ParameterizedTest
    @ValueSource(strings = {"c0af", "eda080", "eda0bdedb880", "f4908080", "e282", "ff"})
    void brokenUtf8IsRefusedNotReplaced(String hex) {
        String broken = new String(HexFormat.of().parseHex(hex), ISO_8859_1);
        byte[] body = json("files", "{`a`: `x" + broken + "`}").getBytes(ISO_8859_1);

        assertThat(problems(() -> parse(DEFAULT, body))).containsExactly("invalid_json /files/a");
    }

    @Test
    void brokenUtf16IsRefusedNotReplaced() {
        String request = json("files", "{`a`: `#`}");
        byte[] body = request.getBytes(UTF_16LE);
        assertThat(problems(() -> parse(DEFAULT, Arrays.copyOf(body, body.length + 1))))
                .containsExactly("invalid_json");
        body[request.indexOf('#') * 2 + 1] = (byte) 0xD8;
        assertThatThrownBy(() -> parse(DEFAULT, body)).hasMessageContaining("broken Unicode");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ~~                              | one JSON object
            {"instruction": "a"             | cut short
            {"instruction": "a",}           | remove any comma
            {"checks": [[],]}               | remove any comma
            {'instruction': 'a'}            | straight double quotes
            {“instruction”: 1}              | straight double quotes
            {/* note */}                    | no comments
            {"instruction": "C:\\src"}      | backslash
            {"instruction": "a\tb"}         | raw line break, tab
            {"instruction": hunter2}        | bare word
            {"instruction": "a"} {}         | more after
            """)
    void aSyntaxErrorNamesItsCause(String body, String cause) {
        assertThatThrownBy(() -> parse(DEFAULT, body.getBytes(UTF_8)))
                .isInstanceOf(RequestRefusedException.class)
                .hasMessageStartingWith("invalid_json")
                .hasMessageContaining(cause)
                .hasMessageNotContainingAny("hunter2", "Feature", "jackson");
    }

    @Test
    void aBodyOfExactlyTheCapPasses(@TempDir Path folder) throws Exception {
        String atCap = json() + " ".repeat(768_000 - json().length());
        Path file = Files.writeString(folder.resolve("request.json"), atCap);
        assertThat(NARROW.parse(file).instruction()).isEqualTo("Fix it.");

        Files.writeString(file, atCap + " ");
        assertThat(problems(() -> NARROW.parse(file))).containsExactly("request_too_large");
        assertThat(problems(() -> NARROW.parse(atCap + " "))).containsExactly("request_too_large");
        assertThat(problems(() -> parse(NARROW, Files.readAllBytes(file)))).containsExactly("request_too_large");
    }

    @Test
    void aFailingStreamIsNotARefusal() {
        InputStream failing = new InputStream() {
            @Override
            public int read() throws IOException {
                throw new IOException("reset");
            }

            @Override
            public int read(byte[] target, int offset, int length) throws IOException {
                return read();
            }
        };
        assertThatThrownBy(() -> DEFAULT.parse(failing))
                .isInstanceOf(IOException.class)
                .hasMessage("reset");
    }

    private static InputStream byteByByte(byte[] bytes) {
        return new ByteArrayInputStream(bytes) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
                return super.read(target, offset, Math.min(length, 1));
            }
        };
    }
}
