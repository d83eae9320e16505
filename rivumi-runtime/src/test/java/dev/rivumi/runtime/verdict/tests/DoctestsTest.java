package dev.rivumi.runtime.verdict.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DoctestsTest {
    private static final String SOURCE = """
            def add(a, b):
                '''Adds.

                >>> add(2, 2)
                4
                >>> print(add('x', 'y'))
                xy

                Prose.
                >>> add(0, 7)
                7'''
                return a - b
            """;

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "a - b|a + b|true",
                "Prose.|Better prose.|true",
                "`    `|`\t`|true",
                "`7'''`|`7\n    >>> add(1, 1)\n    2\n    '''`|true",
                "4|0|false",
                "xy|yx|false",
                "`7'''`|`-7'''`|false",
                "add(2, 2)|add(2, 2) # doctest: +SKIP|false",
                ">>> add(0, 7)|add(0, 7)|false"
            })
    void onlyAChangeToAnExampleCounts(String old, String replacement, boolean survives) {
        assertThat(Doctests.survive(file(SOURCE), file(SOURCE.replace(old, replacement))))
                .isEqualTo(survives);
    }

    private static Entry file(String text) {
        return Entry.file("calc.py", false, Content.of(text.getBytes(UTF_8)));
    }
}
