package dev.rivumi.it.durability;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.Placement;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.time.Duration;

/** A host with the bundled agent and short times, which closes on SIGTERM. */
final class SignalledHost {
    static final Duration WALL_TIME = Duration.ofSeconds(12);

    private SignalledHost() {}

    /** Takes the store, the model's URL, the agent's placement, and "lone" if it is to submit a run of its own. */
    public static void main(String[] arguments) throws Exception {
        Rivumi.Builder builder = Hosts.builder(Hosts.localOfChild(), arguments[1])
                .agent(Agents.bundled().withPlacement(Placement.valueOf(arguments[2])))
                .lease(Duration.ofSeconds(1))
                .drainTimeout(Duration.ofMillis(100));
        try (AutoCloseable pool = Hosts.useStore(builder, arguments[0]);
                Rivumi rivumi = builder.build()) {
            Runtime.getRuntime().addShutdownHook(new Thread(rivumi::close));
            if (arguments[3].equals("lone")) {
                runAlone(rivumi);
            }
            System.in.read();
        }
    }

    private static void runAlone(Rivumi rivumi) {
        try (Sandbox open = rivumi.openSandbox()) {
            RunResult result = rivumi.run(rivumi.request("Write it.")
                    .allow("a.txt")
                    .wallTime(WALL_TIME)
                    .build());
            System.err.println(result.message());
            System.out.println("ended " + result.reason().orElseThrow().id() + " " + result.changedFiles() + " "
                    + open.run(Command.of("true")).exitCode());
        }
    }
}
