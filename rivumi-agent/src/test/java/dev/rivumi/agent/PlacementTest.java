package dev.rivumi.agent;

import static dev.rivumi.agent.AgentFixture.DONE;
import static dev.rivumi.agent.AgentFixture.around;
import static dev.rivumi.agent.AgentFixture.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.testkit.model.Reply;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PlacementTest {
    private static final Reply LOOK_AROUND = command("cat /proc/[0-9]*/comm; ls /run/rivumi; env");

    @AutoClose
    private final AgentFixture host = new AgentFixture();

    @Test
    void insideIsTheDefaultOnTheLocalBackend() {
        host.run(Agents.bundled(), LOOK_AROUND, DONE);

        assertThat(host.toolResults().get(0)).contains("\njava\n");
    }

    static Stream<Arguments> obstacles() {
        UnaryOperator<Sandbox> noTunnel = real -> override(Sandbox.class, real, "canTunnel", arguments -> false);
        UnaryOperator<Sandbox> noLandlock =
                real -> override(Sandbox.class, real, "protections", arguments -> Protection.requiredByDefault());
        UnaryOperator<Sandbox> noJava = real -> override(Sandbox.class, real, "run", arguments -> {
            List<String> argv = ((Command) arguments[0]).argv();
            return real.run(
                    argv.contains("java")
                            ? Command.of(argv.stream()
                                    .map(word -> word.replaceFirst("java$", "absent"))
                                    .toList())
                            : (Command) arguments[0]);
        });
        return Stream.of(
                Arguments.of("cannot reach the gateway", noTunnel),
                Arguments.of("no Landlock", noLandlock),
                Arguments.of("Java 17", noJava));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("obstacles")
    void anObstacleMovesItBesideUnlessInsideIsForced(String obstacle, UnaryOperator<Sandbox> lacking) {
        RunResult forced = host.run(in(lacking, Agents.bundled().withPlacement(Placement.INSIDE)));

        assertThat(forced.reason()).contains(RunReason.AGENT_FAILED);
        assertThat(forced.message()).contains(obstacle, "Placement.BESIDE");
        assertThat(host.model.requestCount()).isZero();

        RunResult automatic = host.run(in(lacking, Agents.bundled()), LOOK_AROUND, DONE);

        assertThat(automatic.answer()).isEqualTo("Done.");
        assertThat(host.progress.get(0)).contains("beside", obstacle);
        assertThat(host.toolResults().get(0)).contains("HOME=").doesNotContain("\njava\n", "token", "GATEWAY");
    }

    private static Agent in(UnaryOperator<Sandbox> lacking, Agent agent) {
        return around(
                agent,
                run -> agent.run(override(AgentContext.class, run, "sandbox", none -> lacking.apply(run.sandbox()))));
    }

    private static <T> T override(Class<T> type, T real, String name, Function<Object[], Object> answer) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    try {
                        return method.getName().equals(name) ? answer.apply(arguments) : method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }));
    }
}
