package dev.rivumi.it.durability;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;
import java.time.Instant;

/** A host with the bundled agent and short times, which closes on SIGTERM. */
final class SignalledHost {
    private SignalledHost() {}

    /** Takes the store, the model's URL, the agent's placement, and the wall time of a run of its own, if it is to have one. */
    public static void main(String[] arguments) throws Exception {
        Rivumi.Builder builder = Hosts.builder(Hosts.localOfChild(), arguments[1])
                .agent(new Timed(Agents.bundled().withPlacement(Placement.valueOf(arguments[2]))))
                .lease(Duration.ofSeconds(1))
                .drainTimeout(Duration.ofMillis(100));
        try (AutoCloseable pool = Hosts.useStore(builder, arguments[0]);
                Rivumi rivumi = builder.build()) {
            Runtime.getRuntime().addShutdownHook(new Thread(rivumi::close));
            if (arguments.length > 3) {
                runAlone(rivumi, Duration.parse(arguments[3]));
            }
            System.in.read();
        }
    }

    /** Reports by how much the agent's deadline was put off while it worked. */
    private record Timed(Agent agent) implements Agent {
        @Override
        public void prepare(AgentSetup setup) {
            agent.prepare(setup);
        }

        @Override
        public AgentOutcome run(AgentContext context) throws Exception {
            Instant before = context.deadline();
            AgentOutcome outcome = agent.run(context);
            System.out.println("postponed " + Duration.between(before, context.deadline()));
            return outcome;
        }
    }

    private static void runAlone(Rivumi rivumi, Duration wallTime) {
        try (Sandbox open = rivumi.openSandbox()) {
            RunResult result = rivumi.run(rivumi.request("Write it.")
                    .allow("a.txt")
                    .wallTime(wallTime)
                    .build());
            System.err.println(result.message());
            System.out.println("ended " + result.reason().orElseThrow().id() + " " + result.changedFiles() + " "
                    + open.run(Command.of("true")).exitCode());
        }
    }
}
