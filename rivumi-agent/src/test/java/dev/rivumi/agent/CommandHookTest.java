package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.command;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class CommandHookTest {
    @AutoClose
    private final AgentFixture host = new AgentFixture();

    private final List<String> asked = new CopyOnWriteArrayList<>();

    private final CommandHook noRemoving = (run, command) -> {
        asked.add(run.runId() + " " + command.argv());
        return command.toString().contains("rm") ? Decision.deny("Keep every file.") : Decision.allow();
    };

    @Test
    void theBundledAgentAsksAboutEachCommandOfTheModel() {
        RunResult result = host.run(
                Agents.bundled().withCommandHook(noRemoving),
                request -> request.allow("**").check("git", "diff", "--check"),
                command("rm note.txt"),
                command("echo new >new.txt"),
                DONE);

        assertThat(result.reason()).contains(RunReason.VERIFIED);
        assertThat(result.changedFiles()).containsExactly("new.txt");
        assertThat(host.toolResults().get(0)).isEqualTo("Error: The command was denied: Keep every file.");
        assertThat(asked)
                .containsExactly(
                        result.runId() + " [sh, -c, rm note.txt]", result.runId() + " [sh, -c, echo new >new.txt]");
    }

    @Test
    void aHookThatThrowsAllowsNothing() {
        CommandHook broken = (run, command) -> {
            throw new IllegalStateException("The policy server is down.");
        };

        RunResult result = host.run(Agents.bundled().withCommandHook(broken), command("rm note.txt"));

        assertThat(result.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(result.changedFiles()).isEmpty();
    }

    @Test
    void anApplicationsOwnAgentUsesTheSameHook() {
        RunResult result = host.run(run -> {
            Sandbox sandbox = noRemoving.guard(run);
            sandbox.run(Command.of("cp", "note.txt", "copy.txt"));
            CommandResult denied = sandbox.run(Command.of("rm", "note.txt"));
            return AgentOutcome.answered(
                    denied.exitCode() + " " + denied.stderr().text());
        });

        assertThat(result.answer()).startsWith("126 The command was denied: Keep every file.");
        assertThat(result.changedFiles()).containsExactly("copy.txt");
    }

    @Test
    void theGuardPassesOnEveryMethodThatABackendMayOverride() {
        for (Method method : Sandbox.class.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())) {
                assertThat(GuardedSandbox.class.getSuperclass().getDeclaredMethods())
                        .extracting(Method::getName)
                        .contains(method.getName());
            }
        }
    }

    @Test
    void aHookIsNeverSilentlyIgnored() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Agents.bundled().withCommandHook(noRemoving).withPlacement(Placement.INSIDE))
                .withMessageContaining("only beside");
        assertThatIllegalArgumentException().isThrownBy(() -> Decision.deny(" "));
    }
}
