package dev.rivumi.it.soak;

import static dev.rivumi.run.RunReason.AGENT_FAILED;
import static dev.rivumi.run.RunReason.BUDGET_EXHAUSTED;
import static dev.rivumi.run.RunReason.CANCELLED;
import static dev.rivumi.run.RunReason.CLEANUP_FAILED;
import static dev.rivumi.run.RunReason.MODEL_FAILED;
import static dev.rivumi.run.RunReason.SANDBOX_FAILED;
import static dev.rivumi.run.RunReason.TIMED_OUT;
import static dev.rivumi.run.RunReason.VERIFIED;

import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.Runs;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import java.time.Duration;
import java.util.Set;

/** What happens to one run of the soak, and how that may end. A run's instruction is the name of its scenario. */
enum RunScenario {
    EDITS("work", VERIFIED),
    LINGERS("work", VERIFIED),
    OVERSPENDS("work; work; work; work; work", BUDGET_EXHAUSTED),
    LEAVES_CHILDREN("setsid bash -c 'sleep 300; exit' $0 & echo b >a", VERIFIED),
    CRASHES("kill -SEGV $$", AGENT_FAILED),
    HANGS("sleep 300", TIMED_OUT),
    IS_CANCELLED("work; sleep 0.1", CANCELLED, VERIFIED),
    PROVIDER_REFUSES("work", MODEL_FAILED),
    PROVIDER_HANGS_UP("work", MODEL_FAILED),
    GUEST_IS_KILLED("echo up; sleep 300", SANDBOX_FAILED),
    DESTROY_FAILS("echo b >a", CLEANUP_FAILED);

    /**
     * Adds the sandbox's id to the file, and then tells the provider so in one streamed call. It is in bash because that
     * starts faster than any HTTP client.
     */
    private static final String WORK = """
            label=$1
            work() {
              echo "$0" >>a
              body='{"model":"m","stream":true,"messages":[{"role":"user","content":"'"$label $0"'"}]}'
              port=${RIVUMI_GATEWAY_URL##*:}
              exec 3<>"/dev/tcp/127.0.0.1/${port%/v1}"
              printf '%s\\r\\n' 'POST /v1/chat/completions HTTP/1.1' 'Host: 127.0.0.1' 'Connection: close' \\
                "Authorization: Bearer $(<"$RIVUMI_TOKEN_FILE")" "Content-Length: ${#body}" '' >&3
              printf %s "$body" >&3
              cat <&3
            }
            """;

    /** What a run may call beyond its steps. */
    private static final int SPARE_CALLS = 2;

    private final String script;

    @SuppressWarnings("ImmutableEnumChecker") // Set.of is immutable
    private final Set<RunReason> endings;

    RunScenario(String script, RunReason... endings) {
        this.script = script;
        this.endings = Set.of(endings);
    }

    Set<RunReason> endings() {
        return endings;
    }

    int mostCalls() {
        return maxSteps() + SPARE_CALLS;
    }

    RunRequest request(Runs runs) {
        return runs.request(name())
                .file("a", "a\n")
                .allow("a")
                .check("true")
                .maxSteps(maxSteps())
                .wallTime(Duration.ofSeconds(this == HANGS ? 1 : 240))
                .build();
    }

    private int maxSteps() {
        return this == OVERSPENDS ? 1 : 20;
    }

    static AgentOutcome play(AgentContext context, FlakyDestroys provider, AgentGate gate) throws InterruptedException {
        RunScenario scenario = valueOf(context.instruction().lines().findFirst().orElseThrow());
        String sandbox = context.sandbox().id();
        // The id in its arguments is how a process of this sandbox is told from the host.
        Command command =
                Command.of("bash", "-c", WORK + scenario.script + "\nexit", sandbox, scenario + " " + context.runId());
        if (scenario == DESTROY_FAILS) {
            provider.failOnce(sandbox);
        } else if (scenario == LINGERS) {
            context.runInside(command);
            gate.pass(context.runId());
        } else if (scenario == GUEST_IS_KILLED) {
            command = command.withListener((stderr, bytes) -> killGuest(sandbox));
        }
        return AgentOutcome.of(context.runInside(command));
    }

    /** A command's parent is its keeper, whose parent is the guest. */
    private static void killGuest(String sandbox) {
        ProcessHandle.current()
                .descendants()
                .filter(process -> Leftovers.commandLine(process).contains(sandbox))
                .flatMap(command -> command.parent().flatMap(ProcessHandle::parent).stream())
                .filter(guest -> Leftovers.commandLine(guest).contains("guest\0serve"))
                .forEach(ProcessHandle::destroyForcibly);
    }
}
