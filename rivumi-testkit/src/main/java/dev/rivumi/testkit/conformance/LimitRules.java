package dev.rivumi.testkit.conformance;

import static dev.rivumi.sandbox.Protection.CPU_LIMIT;
import static dev.rivumi.sandbox.Protection.DISK_LIMIT;
import static dev.rivumi.sandbox.Protection.MEMORY_LIMIT;
import static dev.rivumi.sandbox.Protection.PROCESS_LIMIT;
import static dev.rivumi.testkit.conformance.RuleTrial.MIB;
import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static dev.rivumi.testkit.conformance.RuleTrial.outputOf;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxFile;
import java.util.List;
import java.util.regex.Pattern;

/** L: each declared limit bites. Every probe stops by itself, at a size that harms no host if the limit is missing. */
final class LimitRules {
    static final List<Rule> ALL = List.of(
            Rule.of(MEMORY_LIMIT, "L1", "256 MiB do not fit under a limit of 64 MiB", LimitRules::capsMemory),
            Rule.of(MEMORY_LIMIT, "L2", "only the memory limit is reported as out of memory", LimitRules::tellsWhy),
            Rule.of(PROCESS_LIMIT, "L3", "200 processes do not fit under a limit of 50", LimitRules::capsProcesses),
            Rule.of(CPU_LIMIT, "L4", "a busy loop gets no more than its share", LimitRules::capsCpu),
            Rule.of(DISK_LIMIT, "L5", "32 MiB fit in no folder under a limit of 8 MiB", LimitRules::capsDisk));

    private static final String TOUCH_MEMORY = "dd if=/dev/zero of=/dev/null count=1 bs=$(($1 * 1048576))";
    private static final Pattern MINUTES_AND_SECONDS = Pattern.compile("(\\d+)m ?([\\d.]+)s");

    private LimitRules() {}

    private static void capsMemory(RuleTrial trial) {
        Sandbox sandbox = trial.create(spec -> spec.memoryBytes(64 * MIB));
        outputOf(sandbox.run(trial.script(TOUCH_MEMORY, "4")));
        try {
            assertFalse(sandbox.run(trial.script(TOUCH_MEMORY, "256")).succeeded(), "they did fit");
        } catch (SandboxException e) {
            assertTrue(e.kind() == Kind.OUT_OF_MEMORY || e.kind() == Kind.GONE, e.toString());
        }
    }

    private static void tellsWhy(RuleTrial trial) {
        Sandbox sandbox = trial.create(spec -> spec.memoryBytes(64 * MIB));
        Command lookalike = trial.script("exit 137");
        assertFalse(sandbox.run(lookalike).outOfMemory(), "exit 137 is reported as out of memory");
        try {
            CommandResult result = sandbox.run(trial.script(TOUCH_MEMORY, "256"));
            assertTrue(result.outOfMemory(), "it is reported as " + RuleTrial.describe(result));
            assertFalse(sandbox.run(lookalike).outOfMemory(), "the next command is reported as out of memory too");
        } catch (SandboxException wholeSandboxDied) {
            assertEquals(Kind.OUT_OF_MEMORY, wholeSandboxDied.kind(), wholeSandboxDied.getMessage());
        }
    }

    private static void capsProcesses(RuleTrial trial) {
        String forks = "i=0; while [ $i -lt 200 ]; do sleep $FOREVER & printf x; i=$((i + 1)); done";
        CommandResult result = trial.create(spec -> spec.maxProcesses(50)).run(trial.script(forks));
        long started = result.stdout().totalBytes();
        assertTrue(started > 0, "the control failed: not even one process started");
        assertTrue(started < 200, "they did fit");
    }

    private static void capsCpu(RuleTrial trial) {
        Sandbox sandbox = trial.create(spec -> spec.cpus(0.25));
        long start = System.nanoTime();
        String times = outputOf(sandbox.run(trial.script("while :; do :; done & sleep 1; kill $!; wait $!; times")
                .withTimeout(trial.maxWait().plusSeconds(1))));
        double elapsed = (System.nanoTime() - start) / 1e9;
        double used = MINUTES_AND_SECONDS
                .matcher(times)
                .results()
                .mapToDouble(time -> 60 * Double.parseDouble(time.group(1)) + Double.parseDouble(time.group(2)))
                .sum();
        assumeTrue(used > 0, "the sandbox's shell reports no processor time");
        assertTrue(used < 0.5 * elapsed, "with 0.25 processors it used " + used + " s in " + elapsed + " s");
    }

    private static void capsDisk(RuleTrial trial) {
        Sandbox sandbox = trial.create(spec -> spec.diskBytes(8 * MIB));
        String fill = "dd if=/dev/zero of=\"$1/fill\" bs=1048576 count=$2; status=$?; rm \"$1/fill\"; exit $status";
        for (String folder : List.of(Sandbox.WORKSPACE, Sandbox.HOME, "/tmp")) {
            outputOf(sandbox.run(trial.script(fill, folder, "1")));
            assertFalse(sandbox.run(trial.script(fill, folder, "32")).succeeded(), "they did fit in " + folder);
        }
        assertFails(
                Kind.LIMIT_EXCEEDED,
                "writing 12 MiB",
                () -> sandbox.write(List.of(SandboxFile.of("fill", new byte[12 * MIB]))));
    }
}
