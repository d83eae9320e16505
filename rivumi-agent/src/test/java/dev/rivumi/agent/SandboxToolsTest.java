package dev.rivumi.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SandboxToolsTest {
    @AutoClose
    private final Rivumi rivumi = Rivumi.builder().build();

    private final SandboxTools tools = SandboxTools.of(rivumi);

    @Test
    void eachKeyHasItsOwnFilesAndVariables() {
        tools.call("a", "write_file", "{\"path\": \"n.txt\", \"content\": \"41\"}");
        tools.runPython("a", "x = int(open('n.txt').read())");

        assertThat(tools.runPython("a", "x + 1").text()).isEqualTo("42");
        assertThat(tools.call("a", "run_command", "{\"command\": \"cat n.txt\"}")
                        .text())
                .isEqualTo("Exit code 0.\n41");
        assertThat(tools.runPython("b", "x").text()).contains("NameError", "new Python session");
        assertThat(tools.call("b", "read_file", "{\"path\": \"n.txt\", \"key\": \"a\"}")
                        .text())
                .contains("does not exist");
    }

    @Test
    void callsThatRaceToOpenAKeyShareOneSession() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(8);
        Callable<ToolOutput> count = () -> tools.runPython("a", "n = globals().get('n', 0) + 1; n");
        List<String> counts = new ArrayList<>();
        try {
            for (Future<ToolOutput> call : threads.invokeAll(Collections.nCopies(8, count))) {
                counts.add(call.get().text());
            }
        } finally {
            threads.shutdownNow();
        }

        assertThat(counts).containsExactlyInAnyOrder("1", "2", "3", "4", "5", "6", "7", "8");
    }

    @Test
    void theModelIsToldOnceWhenItsVariablesWereLost() {
        tools.runPython("a", "x = 41; open('kept', 'w').close()");
        rivumi.openSandbox(SandboxOptions.defaults().withKey("a")).suspend();

        assertThat(tools.call("a", "list_files", "").text()).contains("Python variables", "were lost", "kept");
        assertThat(tools.runPython("a", "'x' in globals()").text()).isEqualTo("False");
        assertThat(tools.runPython("a", "import os; os._exit(1)").text()).contains("all variables were lost");
    }

    @Test
    void mistakesAndFloodsAreOutputs() {
        assertThat(tools.call("a", "give_up", "{}").text()).contains("no such tool");
        assertThat(tools.call("a", "run_python", "{").failed()).isTrue();
        assertThat(tools.call("a", "read_file", "{\"path\": \"../etc/passwd\"}").text())
                .contains("outside");

        ToolOutput flood = tools.runPython("a", "print('y' * 10**6); 1 / 0");
        assertThat(flood.failed()).isTrue();
        assertThat(flood.text()).contains("ZeroDivisionError").hasSizeLessThan(25_000);
        assertThatIllegalArgumentException().isThrownBy(() -> tools.runPython("", "1"));
    }
}
