package dev.rivumi.agent;

import dev.rivumi.agent.bundled.EmbeddedJar;
import dev.rivumi.agent.bundled.LoopInSandbox;
import dev.rivumi.agent.bundled.LoopOnHost;
import dev.rivumi.agent.bundled.SandboxJava;
import dev.rivumi.agent.loop.AgentTask;
import dev.rivumi.agent.model.ModelClient;
import dev.rivumi.agent.workspace.BaselineRepository;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Rivumi's own coding agent, from {@link Agents#bundled()}. It reads, searches and edits files, runs commands, and has
 * the host review its work before it answers. Immutable: each {@code with} method returns a copy.
 */
public final class BundledAgent implements Agent {
    private static final String NO_BYTECODE = "PYTHONDONTWRITEBYTECODE";

    private final Placement placement;
    private final @Nullable CommandHook hook;

    BundledAgent(Placement placement, @Nullable CommandHook hook) {
        if (placement == Placement.INSIDE && hook != null) {
            throw new IllegalArgumentException(
                    "A command hook works only beside the sandbox. Drop the hook, or do not force Placement.INSIDE.");
        }
        this.placement = Objects.requireNonNull(placement, "placement");
        this.hook = hook;
    }

    /**
     * Returns a copy that runs in the given place.
     *
     * @throws IllegalArgumentException for {@link Placement#INSIDE} if a hook is set
     */
    public BundledAgent withPlacement(Placement placement) {
        return new BundledAgent(placement, hook);
    }

    /**
     * Returns a copy that runs beside the sandbox and asks the hook about each command of the model, which has the form
     * {@code sh -c TEXT} even where Bash runs it. It does not ask about the request's checks, which the operator has already allowed.
     *
     * @throws IllegalArgumentException if the placement is {@link Placement#INSIDE}
     */
    public BundledAgent withCommandHook(CommandHook hook) {
        return new BundledAgent(placement, Objects.requireNonNull(hook, "hook"));
    }

    @Override
    public void prepare(AgentSetup setup) {
        // Python takes a file for unchanged if an edit keeps its size and comes within the same second.
        if (!setup.sandbox().build().variables().containsKey(NO_BYTECODE)) {
            setup.sandbox().variable(NO_BYTECODE, "1");
        }
        if (mayRunInside()) {
            EmbeddedJar.bytes();
            SandboxJava.offerHostJdk(setup);
        }
    }

    @Override
    public AgentOutcome run(AgentContext context) throws InterruptedException {
        if (mayRunInside()) {
            SandboxJava java = reachesGateway(context.sandbox())
                    ? SandboxJava.in(context.sandbox())
                    : SandboxJava.none("the sandbox cannot reach the gateway");
            if (java.obstacle().isEmpty()) {
                return LoopInSandbox.run(context, task(context), java.launcher());
            }
            if (placement == Placement.INSIDE) {
                return AgentOutcome.failed("The bundled agent cannot run inside the sandbox: " + java.obstacle()
                        + ". Use an image or backend that has this, or use Placement.BESIDE.");
            }
            context.progress("working beside the sandbox, because " + java.obstacle());
        }
        return LoopOnHost.run(context, task(context), command -> reasonToDeny(context, command));
    }

    private Optional<String> reasonToDeny(AgentContext context, Command command) {
        Decision decision = hook == null ? Decision.allow() : hook.decide(context, command);
        return decision.isAllowed() ? Optional.empty() : Optional.of(decision.reason());
    }

    private boolean mayRunInside() {
        return placement != Placement.BESIDE && hook == null;
    }

    /** A gateway on a public address counts only if the operator insists, since the token then crosses a network. */
    private boolean reachesGateway(Sandbox sandbox) {
        return sandbox.canTunnel()
                || (placement == Placement.INSIDE && sandbox.gatewayUrl().isPresent());
    }

    private static AgentTask task(AgentContext context) {
        if (BaselineRepository.isNeeded(context)) {
            BaselineRepository.create(context);
        }
        return new AgentTask(
                context.instruction(),
                context.allowedPaths(),
                context.checks(),
                context.testRules(),
                context.maxSteps(),
                context.model(),
                ModelClient.Api.valueOf(context.modelProtocol().name()));
    }
}
