package dev.rivumi.config.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandWordsTest {
    @Test
    void splitsAtSpacesOutsideQuotesAndExpandsNothing() {
        assertThat(CommandWords.split("  sh  -c 'a \"b\"' x=\"1 2\" '' $HOME * "))
                .containsExactly("sh", "-c", "a \"b\"", "x=1 2", "", "$HOME", "*");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "  ", "a 'b", "\"a", "''"})
    void refusesWhatIsNoCommand(String text) {
        assertThatIllegalArgumentException().isThrownBy(() -> CommandWords.split(text));
    }
}
