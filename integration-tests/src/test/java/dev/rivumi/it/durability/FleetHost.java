package dev.rivumi.it.durability;

import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.SandboxFile;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** A host whose agent says which run it is in, uses up the budget, and in a greedy run asks for more. */
final class FleetHost {
    private static final AtomicBoolean HOLD_NEXT = new AtomicBoolean();

    private FleetHost() {}

    /** Takes the store, the model's URL, and "holds" if its first run must last until a fault strikes it. */
    public static void main(String[] arguments) throws Exception {
        HOLD_NEXT.set(arguments[2].equals("holds"));
        Rivumi.Builder builder = Hosts.builder(Hosts.localOfChild(), arguments[1])
                .agent(FleetHost::agent)
                .maxRunning(3);
        try (AutoCloseable pool = Hosts.useStore(builder, arguments[0]);
                Rivumi rivumi = builder.build()) {
            System.out.println("ready now");
            System.in.read();
        }
    }

    private static AgentOutcome agent(AgentContext context) {
        System.out.println("ran " + context.runId() + " " + context.sandbox().id());
        if (HOLD_NEXT.getAndSet(false)) {
            return AgentOutcome.of(context.runInside(Command.of("sleep", "3600")));
        }
        int calls = context.instruction().equals("greedy") ? context.maxSteps() + 5 : 1;
        for (int i = 0; i < calls; i++) {
            Hosts.callModel(context.gatewayUrl(), context.token(), context.runId());
        }
        context.sandbox().write(List.of(SandboxFile.of("a.txt", context.runId() + "\n")));
        return AgentOutcome.answered("");
    }
}
