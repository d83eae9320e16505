package dev.rivumi.git.eol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import java.io.IOException;
import org.eclipse.jgit.diff.RawText;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConvertedContentTest {
    @ParameterizedTest
    @ValueSource(strings = {"\r", "\n", "\r\n", "\r\r\n", "\n\r", "\r\n\r\n", "\0\r\n\377\n", "\rx\n"})
    void lineEndsAreConvertedAlikeAtTheEndOfABufferAndOfTheFile(String ends) throws IOException {
        for (int before = RawText.getBufferSize() - 5; before <= RawText.getBufferSize() + 1; before++) {
            String text = ends + "x".repeat(before - ends.length()) + ends;
            Content content = Content.of(text.getBytes(ISO_8859_1));

            assertThat(ConvertedContent.of(content, false).toBytes())
                    .isEqualTo(text.replace("\r\n", "\n").getBytes(ISO_8859_1));
            assertThat(ConvertedContent.of(content, true).toBytes())
                    .isEqualTo(text.replaceAll("\r?\n", "\r\n").getBytes(ISO_8859_1));
        }
    }
}
