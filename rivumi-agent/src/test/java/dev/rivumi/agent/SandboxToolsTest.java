package dev.rivumi.agent;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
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
    void aCellThatWaitsForItsTurnCanBeCancelled() throws Exception {
        ExecutorService threads = Executors.newSingleThreadExecutor();
        try {
            Future<ToolOutput> first = threads.submit(() -> tools.runPython("a", """
                    import os, time
                    open('started', 'w').close()
                    while not os.path.exists('done'): time.sleep(0.02)"""));
            tools.call("a", "run_command", "{\"command\": \"until [ -e started ]; do sleep 0.02; done\"}");
            FutureTask<ToolOutput> second = new FutureTask<>(() -> tools.runPython("a", "1"));
            Thread waiting = new Thread(second);
            waiting.start();
            await().until(() -> Stream.of(waiting.getStackTrace())
                    .anyMatch(at -> at.getClassName().endsWith("PythonTool")));

            waiting.interrupt();

            assertThatThrownBy(() -> second.get(30, SECONDS)).hasCauseInstanceOf(SandboxException.class);
            tools.call("a", "write_file", "{\"path\": \"done\", \"content\": \"\"}");
            assertThat(first.get().failed()).isFalse();
        } finally {
            threads.shutdownNow();
        }
    }

    /** Gemini's clients hold every number as a double. */
    @Test
    void aWholeNumberMayEndInPointZero() {
        tools.call("a", "start_command", "{\"command\": \"echo hi\"}");

        assertThat(tools.call("a", "read_command", "{\"id\": 1.0, \"wait_seconds\": 60.0}")
                        .text())
                .isEqualTo("Exit code 0.\nhi");
        assertThat(tools.call("a", "read_command", "{\"id\": 1.5}").text()).contains("whole number");
    }

    @Test
    void aSearchAmongLongPathsIsCut() {
        tools.runPython(
                "a", "import os; d = ('n' * 250 + '/') * 3; os.makedirs(d); open(d + 'f', 'w').write('hit\\n' * 70)");

        assertThat(tools.call("a", "search_files", "{\"pattern\": \"hit\"}").text())
                .contains("There are more")
                .hasSizeLessThan(25_000);
    }

    @Test
    void oneEndlessFolderHidesNoOtherFile() {
        tools.runPython("a", """
                import os
                open('top', 'w').write('hit')
                for _ in range(20): os.mkdir('n' * 250); os.chdir('n' * 250)""");

        assertThat(tools.call("a", "search_files", "{\"pattern\": \"hit\"}").text())
                .isEqualTo("top:1:hit");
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
