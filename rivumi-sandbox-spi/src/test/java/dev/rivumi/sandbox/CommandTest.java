package dev.rivumi.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
    private final Command command = Command.of("cat");

    @Test
    void eachChangeKeepsTheOthersAndLeavesTheOriginal() {
        Command.OutputListener listener = (stderr, bytes) -> {};
        Command changed = command.withVariable("A", "1")
                .withFolder("sub")
                .withTimeout(Duration.ofSeconds(3))
                .withMaxOutputBytes(0)
                .withStdin(new byte[1])
                .withListener(listener)
                .withVariable("B", "");

        assertThat(changed.variables()).isEqualTo(Map.of("A", "1", "B", ""));
        assertThat(changed.folder()).isEqualTo("/workspace/sub");
        assertThat(changed.withFolder("/tmp").folder()).isEqualTo("/tmp");
        assertThat(changed.timeout()).hasSeconds(3);
        assertThat(changed.maxOutputBytes()).isZero();
        assertThat(changed.openStdin()).isPresent();
        assertThat(changed.listener()).containsSame(listener);

        assertThat(command.variables()).isEmpty();
        assertThat(command.folder()).isEqualTo("/workspace");
        assertThat(command.timeout()).hasMinutes(10);
        assertThat(command.maxOutputBytes()).isEqualTo(1 << 20);
        assertThat(command.openStdin()).isEmpty();
        assertThat(command.listener()).isEmpty();
    }

    @Test
    void inputGivenAsBytesIsCopiedAndCanBeReadAgain() {
        byte[] input = {1, 2};
        Command fed = command.withStdin(input);
        input[0] = 9;
        assertThat(fed.openStdin().orElseThrow()).hasBinaryContent(new byte[] {1, 2});
        assertThat(fed.openStdin().orElseThrow()).hasBinaryContent(new byte[] {1, 2});
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "two\nlines", "'\"", "$(x)", "🙂"})
    void anyTextIsAnArgument(String text) {
        assertThat(Command.of("echo", text).argv()).containsExactly("echo", text);
    }

    @Test
    void refusesTextThatCannotReachTheKernelUnchanged() {
        for (String text : List.of("a\0b", "\uD83D", "\uDE42\uD83D")) {
            assertThatIllegalArgumentException().isThrownBy(() -> Command.of("echo", text));
            assertThatIllegalArgumentException().isThrownBy(() -> command.withFolder(text));
            assertThatIllegalArgumentException().isThrownBy(() -> command.withVariable(text, ""));
            assertThatIllegalArgumentException().isThrownBy(() -> command.withVariable("A", text));
        }
    }

    @Test
    void refusesWhatMakesNoSense() {
        assertThatIllegalArgumentException().isThrownBy(Command::of);
        assertThatIllegalArgumentException().isThrownBy(() -> Command.of(""));
        assertThatIllegalArgumentException().isThrownBy(() -> command.withVariable("A=B", ""));
        assertThatIllegalArgumentException().isThrownBy(() -> command.withVariable("", ""));
        assertThatIllegalArgumentException().isThrownBy(() -> command.withTimeout(Duration.ZERO));
        assertThatIllegalArgumentException().isThrownBy(() -> command.withMaxOutputBytes(-1));
    }

    @Test
    void onlyAnExitWithZeroIsASuccess() {
        Output none = Output.of("");
        assertThat(CommandResult.of(0, CommandResult.Ending.EXITED, none, none)).matches(CommandResult::succeeded);
        assertThat(CommandResult.of(0, CommandResult.Ending.TIMED_OUT, none, none))
                .matches(result -> result.timedOut() && !result.succeeded());
        assertThat(CommandResult.of(137, CommandResult.Ending.EXITED, none, none))
                .matches(result -> !result.outOfMemory() && !result.succeeded());
    }
}
