package dev.rivumi.it.live;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.PythonSession;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PythonSessionTest {
    private static final Duration BRIEFLY = Duration.ofMillis(200);

    private final SandboxProvider provider = SandboxProviders.load("local");
    private final Sandbox sandbox = provider.create(SandboxSpec.builder().build());
    private final PythonSession python = PythonSession.in(sandbox);

    @AfterEach
    void close() {
        provider.close();
    }

    @Test
    void keepsVariablesAndReturnsTextAndTheLastValue() {
        assertThat(python.run("x = 41").value()).isEmpty();
        PythonResult result =
                python.run("import os, sys\nprint('é')\nos.system('echo sub')\nprint('e', file=sys.stderr)\nx + 1");
        assertThat(result.text()).isEqualTo("é\nsub\ne\n");
        assertThat(result.value()).contains("42");
        assertThat(result.succeeded()).isTrue();
        assertThat(python.run("len('" + "x".repeat(1 << 20) + "')").value()).contains("1048576");
    }

    @ParameterizedTest
    @ValueSource(strings = {"1 / 0", "def broken(", "exit(3)", "input()", "raise ValueError('\\ud800')"})
    void anErrorIsAResultAndKeepsTheSession(String code) {
        python.run("x = 1");
        assertThat(python.run(code).error().orElseThrow()).contains("<cell 2>").doesNotContain("<string>");
        assertThat(python.run("x").value()).contains("1");
    }

    @Test
    void aTimeoutInterruptsTheCellAndKeepsTheSession() {
        python.run("x = 1");
        PythonResult result = python.run("while True: pass", BRIEFLY);
        assertThat(result.timedOut()).isTrue();
        assertThat(result.error().orElseThrow()).contains("KeyboardInterrupt");
        assertThat(python.run("x").value()).contains("1");
    }

    @Test
    void aCellThatIgnoresItsInterruptIsKilled() {
        python.run("import signal, time");
        PythonResult result = python.run("signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(999)", BRIEFLY);
        assertThat(result.variablesLost()).isTrue();
        assertThat(python.run("time").error().orElseThrow()).contains("NameError");
    }

    @Test
    void anInterruptOfTheCallerStopsTheCell() throws Exception {
        python.run("x = 1");
        FutureTask<Boolean> call = new FutureTask<>(() -> {
            assertThatThrownBy(() -> python.run("open('begun', 'w')\nwhile True: pass"))
                    .isInstanceOf(SandboxException.class);
            return Thread.interrupted();
        });
        Thread caller = new Thread(call);
        caller.start();
        await().until(() -> sandbox.run(Command.of("test", "-e", "begun")).succeeded());
        caller.interrupt();
        assertThat(call.get()).isTrue();
        assertThat(python.run("x").value()).contains("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"os._exit(9)", "os.write(4, b'?' * 20_000_000)", "os.write(4, b'not base64\\n')"})
    void aBrokenInterpreterIsReplaced(String code) {
        PythonResult result = python.run("import os; print('before'); " + code);
        assertThat(result.variablesLost()).isTrue();
        assertThat(result.text()).startsWith("before\n");
        assertThat(python.run("1 + 1").value()).contains("2");
    }

    @Test
    void capsTextAndValue() {
        PythonResult result = python.run("print('a' * 5_000_000 + 'z'); 'b' * 5_000_000");
        assertThat(result.text()).hasSizeLessThan(66_000).contains("omitted").endsWith("z\n");
        assertThat(result.value().orElseThrow()).hasSizeLessThan(66_000).contains("omitted");
    }

    @Test
    void importsFromTheWorkspaceWhateverLiesThere() {
        sandbox.write(List.of(SandboxFile.of("ast.py", "raise SystemExit")));
        python.run("def double(n): return 2 * n");
        sandbox.write(List.of(SandboxFile.of("mine.py", "NUMBERS = [1, 2]")));
        PythonResult result =
                python.run("import mine, multiprocessing\nmultiprocessing.Pool(1).map(double, mine.NUMBERS)");
        assertThat(result.value()).as("%s", result).contains("[2, 4]");
    }

    @Test
    void returnsEachFigureOnce() {
        PythonResult result = python.run("import matplotlib.pyplot as plt\nplt.plot([1]); plt.show(); plt.plot([2]);");
        assertThat(result.images()).as("%s", result).hasSize(2);
        assertThat(result.images().get(0).bytes()).startsWith(0x89, 'P', 'N', 'G');
        assertThat(python.run("1").images()).isEmpty();
        PythonResult many = python.run("for _ in range(9): plt.figure(figsize=(1, 1)).text(0, 0, 'x')");
        assertThat(many.images()).hasSize(8);
        assertThat(many.text()).contains("left out");
    }
}
