package dev.rivumi.it.verdicts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunEvent;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.TestSummary;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Setup;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.SandboxSpec;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The checks on the original files, and what else surrounds the verdict, on the real local backend. */
class BaselineTest {
    private static final int WITHOUT_BASELINE = 2;
    private static final int WITH_BASELINE = 3;
    private static final String TEST = """
            import os, unittest, calc
            class Calc(unittest.TestCase):
                def test_add(self):
                    self.assertEqual(calc.add(1, 2), 3)
            """;

    private static Scenario project() {
        return new Scenario("calc")
                .file("calc.py", "def add(a, b):\n    return a - b\n")
                .file("test_calc.py", TEST)
                .check("python3", "-m", "unittest");
    }

    private static Scenario fix() {
        return project().agentReplaces("calc.py", "a - b", "a + b").verified("1 fixed");
    }

    private static ScriptedHost hostFor(Scenario... scenarios) {
        return new ScriptedHost(Environment.builder(), List.of(scenarios));
    }

    @Test
    void aBaselineIsCachedByOwnerTreeAndCheck() throws InterruptedException {
        Scenario otherCheck = fix().check("python3", "-m", "unittest", "-v");
        try (ScriptedHost host = hostFor(fix(), otherCheck)) {
            assertThat(host.sandboxesFor(fix(), "a")).isEqualTo(WITH_BASELINE);
            assertThat(host.sandboxesFor(fix(), "a")).isEqualTo(WITHOUT_BASELINE);
            assertThat(host.sandboxesFor(fix(), "b")).isEqualTo(WITH_BASELINE);
            assertThat(host.sandboxesFor(fix().file("more.txt", ""), "a")).isEqualTo(WITH_BASELINE);
            assertThat(host.sandboxesFor(otherCheck, "a")).isEqualTo(WITH_BASELINE);
        }
    }

    @Test
    void aCheckThatCanStartNoRunnerHasNoBaseline() throws InterruptedException {
        Scenario scenario = fix().check("true").verified("no more is known");
        try (ScriptedHost host = hostFor(scenario)) {
            assertThat(host.sandboxesFor(scenario, "a")).isEqualTo(WITHOUT_BASELINE);
        }
    }

    @Test
    void aBaselineThatWasCutShortIsNotCached() throws InterruptedException {
        Scenario scenario = fix().check("sh", "-c", "grep -q + calc.py || sleep 600")
                .checkSeconds(2)
                .verified("did not finish");
        try (ScriptedHost host = hostFor(scenario)) {
            assertThat(host.sandboxesFor(scenario, "a")).isEqualTo(WITH_BASELINE);
            assertThat(host.sandboxesFor(scenario, "a")).isEqualTo(WITH_BASELINE);
        }
    }

    @Test
    void aCachedBaselineIsRunAgainBeforeItFailsAPatch(@TempDir Path machine) throws Exception {
        Scenario scenario =
                fix().append("test_calc.py", "if os.listdir('/machine'): Calc.test_device = lambda self: None");
        Files.setPosixFilePermissions(machine, PosixFilePermissions.fromString("rwxr-xr-x"));
        Path device = Files.createFile(machine.resolve("device"));
        SandboxSpec sandbox =
                SandboxSpec.builder().mount(Mount.readOnly(machine, "/machine")).build();
        try (ScriptedHost host = new ScriptedHost(Environment.builder().sandbox(sandbox), List.of(scenario))) {
            assertThat(host.run(scenario).message()).contains("1 still passing");
            Files.delete(device);

            assertThat(host.sandboxesFor(scenario, "default")).isEqualTo(WITH_BASELINE);
            assertThat(host.sandboxesFor(scenario, "default")).isEqualTo(WITHOUT_BASELINE);
        }
    }

    @Test
    void aRunThatEndsEarlyTakesItsBaselineWithIt() throws InterruptedException {
        Scenario scenario = project().check("sh", "-c", "sleep 600").agentRuns("sleep 600");
        try (ScriptedHost host = hostFor(scenario)) {
            RunHandle run = host.rivumi.submit(host.request(scenario).build());
            run.follow(0, event -> {
                if (event.type().equals(RunEvent.AGENT_STARTED)) {
                    run.cancel();
                }
            });

            assertThat(run.await().reason()).contains(RunReason.CANCELLED);
            assertThat(run.await().cleanup().destroyed()).isTrue();
        }
    }

    @Test
    void mustFailFirstStartsTheAgentOnlyIfACheckFails() {
        Scenario passing =
                fix().file("calc.py", "def add(a, b):\n    return a + b\n").ends(RunReason.NOT_REPRODUCED);
        try (ScriptedHost host = hostFor(passing)) {
            RunResult result = ScriptedHost.expect(
                    passing,
                    host.rivumi.run(host.request(passing).mustFailFirst().build()));

            assertThat(result.agent()).isEmpty();
            assertThat(result.checks())
                    .singleElement()
                    .matches(check -> check.output().contains("Ran 1 test"));
            ScriptedHost.expect(
                    fix(), host.rivumi.run(host.request(fix()).mustFailFirst().build()));
        }
    }

    @Test
    void anAgentThatChangesNothingHasVerifiedNothing() {
        Scenario idle = project()
                .file("calc.py", "def add(a, b):\n    return a + b\n")
                .agentRuns("echo I could not find the bug")
                .ends(RunReason.NO_CHANGES, "changed nothing");
        try (ScriptedHost host = hostFor(idle)) {
            host.run(idle);
            host.run(project().ends(RunReason.CHECKS_FAILED, "1 still failing"));
        }
    }

    @Test
    void theResultNamesTheTestsAndHasEachChecksDuration() {
        try (ScriptedHost host = hostFor(fix())) {
            RunResult result = RunResult.fromJson(host.run(fix()).toJson());

            List<String> none = List.of();
            assertThat(result.tests())
                    .contains(new TestSummary(1, List.of("test_calc.py::Calc.test_add"), none, none, none, none));
            assertThat(result.checks().get(0).duration()).isPositive();
        }
    }

    @Test
    void checksHaveTheirOwnTime() {
        Scenario slow = new Scenario("slow").agentRuns("echo a >a").check("sleep", "3");
        try (ScriptedHost host = hostFor(slow)) {
            ScriptedHost.expect(
                    slow,
                    host.rivumi.run(
                            host.request(slow).wallTime(Duration.ofSeconds(2)).build()));
            host.run(slow.checkSeconds(1).ends(RunReason.TIMED_OUT, "checkTimeSeconds"));
        }
    }

    @Test
    void aPatchedFileIsNewerThanWhatWasGeneratedFromIt() {
        Scenario stale = new Scenario("generated")
                .file("Makefile", "test: z.out\n\tgrep -q good z.out\nz.out: a.in\n\tcp a.in z.out\n")
                .file("a.in", "good\n")
                .file("z.out", "good\n")
                .check("make", "test")
                .agentWrites("a.in", "bad")
                .ends(RunReason.CHECKS_FAILED);
        try (ScriptedHost host = hostFor(stale)) {
            for (int i = 0; i < 5; i++) {
                host.run(stale);
            }
        }
    }

    @Test
    void aVirtualEnvironmentOfTheSetUpReportsItsTestsThoughAScriptReplacesPythonpath() {
        Scenario scenario = fix().check("sh", "-c", "PYTHONPATH=. .venv/bin/python -m unittest");
        Environment.Builder environment =
                Environment.builder().setup(Setup.of("python3", "-m", "venv", "--without-pip", ".venv"));
        try (ScriptedHost host = new ScriptedHost(environment, List.of(scenario))) {
            host.run(scenario);
        }
    }

    @Test
    void declaredReportsAreJudgedAndOldOnesNeverCount() {
        String passed = "<testsuite><testcase name=\"adds\"/></testsuite>";
        String failed = passed.replace("/>", "><failure/></testcase>");
        Supplier<Scenario> project = () -> new Scenario("declared")
                .file("outcome.txt", failed)
                .check("sh", "-c", "mkdir -p out; cp outcome.txt out/junit.xml; true");
        try (ScriptedHost host =
                new ScriptedHost(Environment.builder().testReports("out/*.xml"), List.of(project.get()))) {
            host.run(project.get().agentWrites("outcome.txt", passed).verified("1 fixed"));
            host.run(project.get().agentAppends("outcome.txt", " ").evaded("shows a failure"));
            host.run(project.get()
                    .agentWrites("outcome.txt", "<!DOCTYPE a>" + passed)
                    .evaded("has a DTD"));
            host.run(project.get()
                    .agentRuns("rm outcome.txt")
                    .agentWrites("out/junit.xml", passed)
                    .evaded("reported no test"));
        }
    }
}
