package dev.rivumi.runtime.lifecycle.agent;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.lifecycle.steps.AgentClock;
import dev.rivumi.runtime.lifecycle.steps.RunGitFolders;
import dev.rivumi.runtime.lifecycle.steps.RunLog;
import dev.rivumi.runtime.lifecycle.steps.RunSandboxes;
import dev.rivumi.runtime.patch.PatchablePaths;
import dev.rivumi.runtime.sandboxes.GatewayTunnel;
import dev.rivumi.runtime.sandboxes.SandboxView;
import dev.rivumi.runtime.threads.AwakeClock;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.runtime.verdict.MissingPrograms;
import dev.rivumi.runtime.verdict.tests.TestPermission;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What an agent is given. It also notes how the agent's program ended, so that the agent's word is not needed. */
final class RunContext implements AgentContext, AutoCloseable {
    private static final String TASK_FILE = "/tmp/rivumi-task.txt";

    private final RunRequest request;
    private final String instruction;
    private final Optional<String> resumeNotice;
    private final ModelAccess.Grant grant;
    private final SandboxView sandbox;
    private final GatewayTunnel tunnel;
    private final RunGitFolders git;
    private final RunLog log;
    private final PatchablePaths scope;
    private final AgentReviews reviews;
    private final AtomicBoolean hasRepository;
    private volatile boolean closed;
    private volatile List<String> argvInside = List.of();
    private volatile CommandResult.@Nullable Ending endingInside;

    RunContext(
            RunRequest request,
            String instruction,
            Optional<String> resumeNotice,
            ModelAccess.Grant grant,
            Sandbox sandbox,
            GatewayTunnel tunnel,
            RunGitFolders git,
            AgentReviews reviews,
            RunLog log) {
        this.request = request;
        this.instruction = instruction;
        this.resumeNotice = resumeNotice;
        this.grant = grant;
        this.sandbox = new SandboxView(sandbox);
        this.tunnel = tunnel;
        this.git = git;
        this.reviews = reviews;
        this.log = log;
        scope = new PatchablePaths(request);
        hasRepository = new AtomicBoolean(git.isFromRepository());
    }

    AgentClock clock() {
        return grant.clock();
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
        return grant.runId();
    }

    @Override
    public String environment() {
        return request.environment().orElse(RequestPolicy.DEFAULT_ENVIRONMENT);
    }

    @Override
    public String instruction() {
        return resumeNotice.map(notice -> instruction + "\n\n" + notice).orElse(instruction);
    }

    @Override
    public boolean isResuming() {
        return resumeNotice.isPresent();
    }

    @Override
    public List<String> allowedPaths() {
        return request.allowedPaths().patterns();
    }

    @Override
    public List<List<String>> checks() {
        return request.checks();
    }

    @Override
    public String testRules() {
        return TestPermission.of(request).briefing();
    }

    @Override
    public String model() {
        return grant.model().name();
    }

    @Override
    public Model.Api modelApi() {
        return grant.model().api();
    }

    @Override
    public Model.Protocol modelProtocol() {
        return grant.model().protocol();
    }

    @Override
    public int maxSteps() {
        return grant.steps();
    }

    @Override
    public Instant deadline() {
        return Instant.now().plusNanos(clock().deadline().nanoTime() - AwakeClock.nanoTime());
    }

    @Override
    public Optional<String> review() {
        return closed || request.allowedPaths().isEmpty() ? Optional.empty() : reviews.next(clock());
    }

    @Override
    public List<String> restore(String path) {
        Tree given = request.tree();
        List<Entry> files = given.find(path)
                .map(List::of)
                .orElseGet(() -> reviews.refusedPaths().stream()
                        .filter(refused -> path.isEmpty() || refused.startsWith(path + "/"))
                        .flatMap(refused -> given.find(refused).stream())
                        .toList());
        TreeWriter.write(Tree.of(files), sandbox, Sandbox.WORKSPACE);
        return files.stream().map(Entry::path).toList();
    }

    @Override
    public Sandbox sandbox() {
        return sandbox;
    }

    @Override
    public boolean commitBaseline() {
        Command version =
                Command.of("git", "--version").withTimeout(clock().deadline().remaining());
        if (sandbox.run(version).exitCode() == MissingPrograms.NOT_FOUND) {
            return false;
        }
        if (!hasRepository.getAndSet(true)) {
            try {
                TreeWriter.write(git.ofRequest(List.of()), sandbox, Sandbox.WORKSPACE);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return true;
    }

    @Override
    public boolean keeps(String path) {
        synchronized (scope) {
            return PathRules.problem(path).isEmpty() && scope.keeps(path);
        }
    }

    @Override
    public List<String> junk() {
        return PatchablePaths.JUNK;
    }

    @Override
    public void progress(String message) {
        if (!closed) {
            log.add(RunEvent.AGENT_PROGRESS, message);
        }
    }

    @Override
    public URI gatewayUrl() {
        return grant.gatewayUrl();
    }

    @Override
    public String token() {
        return grant.token().reveal();
    }

    @Override
    public URI gatewayUrlInside() {
        return sandbox.gatewayUrl().orElseGet(() -> tunnel.gatewayUrl(sandbox));
    }

    @Override
    public CommandResult runInside(Command command) {
        URI gateway = gatewayUrlInside();
        sandbox.write(List.of(
                SandboxFile.of(TASK_FILE, instruction()),
                SandboxFile.of(tokenFile(), grant.token().reveal()).withMode(0600)));
        argvInside = command.argv();
        CommandResult result = sandbox.run(command.withVariable("RIVUMI_TASK_FILE", TASK_FILE)
                .withVariable("RIVUMI_MODEL", model())
                .withVariable("RIVUMI_GATEWAY_URL", gateway.toString())
                .withVariable("RIVUMI_TOKEN_FILE", tokenFile())
                // The host stops it on time. The sandbox's own clock would count a pause of the host.
                .withTimeout(clock().latest().remaining().plus(RunSandboxes.LIFETIME_MARGIN)));
        endingInside = result.ending();
        return result;
    }
}
