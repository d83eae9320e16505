package dev.rivumi.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Output;
import dev.rivumi.sandbox.RunningCommand;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.internal.ForwardingSandbox;
import java.util.function.Function;

/** A sandbox that asks before it runs a command. */
final class GuardedSandbox extends ForwardingSandbox {
    private static final int CANNOT_EXECUTE = 126;

    private final Function<Command, Decision> hook;

    GuardedSandbox(Sandbox sandbox, Function<Command, Decision> hook) {
        super(sandbox);
        this.hook = hook;
    }

    @Override
    public CommandResult run(Command command) {
        Decision decision = hook.apply(command);
        return decision.isAllowed() ? super.run(command) : refuse(command, decision);
    }

    @Override
    public RunningCommand start(Command command) {
        Decision decision = hook.apply(command);
        return decision.isAllowed() ? super.start(command) : new RefusedCommand(refuse(command, decision));
    }

    private static CommandResult refuse(Command command, Decision decision) {
        String message = "The command was " + decision + "\n";
        command.listener().ifPresent(listener -> listener.onOutput(true, message.getBytes(UTF_8)));
        return CommandResult.of(CANNOT_EXECUTE, CommandResult.Ending.EXITED, Output.of(""), Output.of(message));
    }
}
