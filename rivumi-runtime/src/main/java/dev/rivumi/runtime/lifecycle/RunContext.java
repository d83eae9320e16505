package dev.rivumi.runtime.lifecycle;

import dev.rivumi.gateway.Model;
import dev.rivumi.run.RunEvent;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.runtime.sandboxes.Uplink;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.token.RunToken;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What an agent is given. It also notes how the agent's program ended, so that the agent's word is not needed. */
final class RunContext implements AgentContext, AutoCloseable {
    private static final String TASK_FILE = "/tmp/rivumi-task.txt";

    private final Job job;
    private final SandboxView sandbox;
    private final Uplink uplink;
    private final Model model;
    private final RunToken token;
    private final Deadline deadline;
    private final Instant deadlineTime;
    private final Set<String> setupPaths;
    private volatile boolean closed;
    private volatile boolean hasBaseline;
    private volatile List<String> argvInside = List.of();
    private volatile CommandResult.@Nullable Ending endingInside;

    RunContext(
            Job job,
            Sandbox sandbox,
            Uplink uplink,
            Model model,
            RunToken token,
            Deadline deadline,
            Set<String> setupPaths) {
        this.job = job;
        this.sandbox = new SandboxView(sandbox);
        this.uplink = uplink;
        this.model = model;
        this.token = token;
        this.deadline = deadline;
        this.setupPaths = setupPaths;
        deadlineTime = Instant.now().plus(deadline.remaining());
    }

    boolean hasBaseline() {
        return hasBaseline;
    }

    Deadline wallTime() {
        return deadline;
    }

    /** Returns the program that was last run inside; empty if none was. */
    List<String> argvInside() {
        return argvInside;
    }

    boolean endedInside(CommandResult.Ending ending) {
        return endingInside == ending;
    }

    @Override
    public void close() {
        closed = true;
        sandbox.withdraw("The agent's part of the run is over.");
    }

    @Override
    public String runId() {
        return job.claim().runId();
    }

    @Override
    public String environment() {
        return job.services().offer().blueprint(job.request()).environment().name();
    }

    @Override
    public String instruction() {
        return job.request().instruction();
    }

    @Override
    public List<String> allowedPaths() {
        return job.request().allowedPaths().patterns();
    }

    @Override
    public List<List<String>> checks() {
        return job.request().checks();
    }

    @Override
    public String model() {
        return model.name();
    }

    @Override
    public Model.Api modelApi() {
        return model.api();
    }

    @Override
    public Model.Protocol modelProtocol() {
        return model.protocol();
    }

    @Override
    public int maxSteps() {
        return job.request().limits().maxSteps();
    }

    @Override
    public Instant deadline() {
        return deadlineTime;
    }

    @Override
    public Sandbox sandbox() {
        return sandbox;
    }

    @Override
    public boolean commitBaseline() {
        hasBaseline = true;
        CommandResult result = Baseline.commit(sandbox, Sandbox.WORKSPACE, setupPaths, deadline);
        if (!result.succeeded() && result.exitCode() != MissingPrograms.NOT_FOUND) {
            throw new SandboxException(
                    SandboxException.Kind.FAILED,
                    "git could not make the baseline commit: "
                            + UntrustedText.line(result.stderr().text(), 500));
        }
        return result.succeeded();
    }

    @Override
    public void progress(String message) {
        if (!closed) {
            job.log().add(RunEvent.AGENT_PROGRESS, message);
        }
    }

    @Override
    public URI gatewayUrl() {
        return job.services().gatewayUrl();
    }

    @Override
    public String token() {
        return token.reveal();
    }

    @Override
    public URI gatewayUrlInside() {
        return sandbox.gatewayUrl().orElseGet(() -> uplink.gatewayUrl(sandbox));
    }

    @Override
    public CommandResult runInside(Command command) {
        URI gateway = gatewayUrlInside();
        sandbox.write(List.of(
                SandboxFile.of(TASK_FILE, instruction()),
                SandboxFile.of(tokenFile(), token.reveal()).withMode(0600)));
        argvInside = command.argv();
        CommandResult result = sandbox.run(command.withVariable("RIVUMI_TASK_FILE", TASK_FILE)
                .withVariable("RIVUMI_MODEL", model())
                .withVariable("RIVUMI_GATEWAY_URL", gateway.toString())
                .withVariable("RIVUMI_TOKEN_FILE", tokenFile())
                .withTimeout(deadline.remaining()));
        endingInside = result.ending();
        return result;
    }
}
