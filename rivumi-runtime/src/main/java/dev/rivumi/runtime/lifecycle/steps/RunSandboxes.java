package dev.rivumi.runtime.lifecycle.steps;

import dev.rivumi.request.RunLimits;
import dev.rivumi.run.RunEvent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.RunObserver.Phase;
import dev.rivumi.runtime.RunObserver.Stage;
import dev.rivumi.runtime.sandboxes.GatewayTunnel;
import dev.rivumi.runtime.sandboxes.HeldSandbox;
import dev.rivumi.runtime.sandboxes.PinnedImage;
import dev.rivumi.runtime.sandboxes.PreparedEnvironment;
import dev.rivumi.runtime.sandboxes.SandboxRole;
import dev.rivumi.runtime.sandboxes.Sandboxes;
import dev.rivumi.runtime.services.SandboxWithServices;
import dev.rivumi.runtime.store.Claim;
import dev.rivumi.runtime.tools.EgressSettings;
import dev.rivumi.runtime.trees.StartingFiles;
import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.net.URI;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Gives the phases of one attempt their sandboxes: recorded, created, filled with files, and destroyed in any case. */
public final class RunSandboxes {
    /** Time for the steps around the commands and for pauses of the host, before a sandbox ends by itself. */
    public static final Duration LIFETIME_MARGIN = Duration.ofMinutes(30);

    private record Opened(HeldSandbox held, Sandbox sandbox) {}

    private final Sandboxes sandboxes;
    private final PreparedEnvironment prepared;
    private final Claim claim;
    private final RunLimits limits;
    private final RunLog log;
    private final Stage observer;
    private final Set<Protection> protections = EnumSet.allOf(Protection.class);
    /** By the image that a spec names, since an agent may ask for one of its own. */
    private final Map<Optional<String>, PinnedImage> pinnedImages = new ConcurrentHashMap<>();

    private @Nullable String imageDigest;
    private @Nullable GatewayTunnel previous;
    /** The agent's sandbox, if it was opened early to learn its image. It has held no file yet. */
    private @Nullable Opened unused;

    private boolean anyCreated;
    private volatile boolean anyDenied;
    private boolean allDestroyed = true;

    public RunSandboxes(
            Sandboxes sandboxes,
            PreparedEnvironment prepared,
            Claim claim,
            RunLimits limits,
            RunLog log,
            Stage observer) {
        this.sandboxes = sandboxes;
        this.prepared = prepared;
        this.claim = claim;
        this.limits = limits;
        this.log = log;
        this.observer = observer;
    }

    /** Lends the work a sandbox whose commands may take {@code time}, and then destroys it. Any thread may call it. */
    public <T> T use(
            Steps on,
            SandboxRole role,
            Duration time,
            StartingFiles files,
            BiFunction<Sandbox, GatewayTunnel, T> work) {
        Stage phase = observer.phaseStarted(phaseOf(role));
        try {
            T result = useUnobserved(on, role, time, files, work);
            phase.ended(on.stopCause().map(RunFailure::reason));
            return result;
        } catch (RuntimeException | Error e) {
            phase.ended(Optional.of(RunFailure.because("use the sandbox", e).reason()));
            throw e;
        }
    }

    private static Phase phaseOf(SandboxRole role) {
        return switch (role) {
            case SETUP -> Phase.SETUP;
            case BASELINE -> Phase.BASELINE;
            case AGENT -> Phase.AGENT;
            case CHECK -> Phase.CHECKS;
            case WARM, MANAGED -> throw new IllegalArgumentException("No run has a " + role.id() + " sandbox.");
        };
    }

    private <T> T useUnobserved(
            Steps on,
            SandboxRole role,
            Duration time,
            StartingFiles files,
            BiFunction<Sandbox, GatewayTunnel, T> work) {
        boolean layered = layers(on, files);
        Opened opened = role == SandboxRole.AGENT ? takeUnused() : null;
        if (opened == null) {
            opened = open(on, role, time, layered ? files.asLayers(claim.owner()) : List.of());
        }
        Sandbox sandbox = opened.sandbox();
        try {
            if (!layered) {
                on.runInStore("put the files in the sandbox", () -> copy(files, sandbox));
            }
            // The baseline runs beside the agent, so its events would come in no fixed order.
            if (role != SandboxRole.BASELINE) {
                log.add(
                        RunEvent.SANDBOX_READY,
                        "The " + role.id() + " sandbox is ready.",
                        Map.of("role", role.id(), "sandbox", sandbox.id()));
            }
            return work.apply(sandbox, opened.held().tunnel());
        } finally {
            destroy(opened.held());
        }
    }

    /**
     * Returns the digest of the image that a sandbox gets now. Only a sandbox can tell, so if there has been none, the
     * agent's is opened early. A backend that copies on write shows the host's own files, and has no image.
     */
    public Optional<String> currentImage(Steps on) {
        if (!anyCreated() && !copiesOnWrite(on)) {
            unused = open(on, SandboxRole.AGENT, AgentClock.longest(limits), List.of());
        }
        return imageDigest();
    }

    /** Returns whether a sandbox would get these files as layers, and not as copies. */
    public boolean layers(Steps on, StartingFiles files) {
        return !files.isSmall() && copiesOnWrite(on);
    }

    /** Starts the environment's services in a sandbox that has all its files, and returns it with them kept up. */
    public Sandbox withServices(Steps on, Sandbox sandbox) {
        Environment environment = prepared.environment();
        return environment.services().isEmpty()
                ? sandbox
                : on.call(
                        "start the services",
                        SandboxWithServices.latest(environment),
                        () -> SandboxWithServices.of(sandbox, environment));
    }

    public void releaseUnused() {
        Optional.ofNullable(takeUnused()).map(Opened::held).ifPresent(this::destroy);
    }

    /** Returns the digest of the latest sandbox's image. */
    public synchronized Optional<String> imageDigest() {
        return Optional.ofNullable(imageDigest);
    }

    /** Returns the protections that were in force in every sandbox. */
    public synchronized List<String> protections() {
        return anyCreated ? protections.stream().map(Protection::id).toList() : List.of();
    }

    /** Returns whether a sandbox was asked for and did not come. */
    public boolean anyDenied() {
        return anyDenied;
    }

    public synchronized boolean allDestroyed() {
        return allDestroyed;
    }

    public boolean isMounted(SandboxRole role, String absolutePath) {
        return EgressSettings.isMounted(prepared.spec(role), absolutePath);
    }

    public String backend() {
        return sandboxes.backend();
    }

    public URI gatewayUrl() {
        return sandboxes.gatewayUrl();
    }

    private synchronized boolean anyCreated() {
        return anyCreated;
    }

    private boolean copiesOnWrite(Steps on) {
        return on.call("try the backend", sandboxes::copiesOnWrite);
    }

    private Opened open(Steps on, SandboxRole role, Duration time, List<Layer> layers) {
        on.throwIfStopped();
        Optional<String> image = prepared.spec(role).image();
        Optional<PinnedImage> asked = Optional.ofNullable(pinnedImages.get(image));
        HeldSandbox held = sandboxes.hold(role, prepared, claim, time.plus(LIFETIME_MARGIN), layers, asked);
        shareCaps(held.tunnel());
        try {
            Sandbox sandbox = on.inStore("create the sandbox", held::create);
            PinnedImage.of(sandbox).ifPresent(own -> pinnedImages.putIfAbsent(image, own));
            PinnedImage pinned = pinnedImages.get(image);
            if (pinned == null || pinned.isIn(sandbox)) {
                note(sandbox);
                return new Opened(held, sandbox);
            }
            if (asked.isPresent()) {
                throw new StepFailedException(RunFailure.because("create the sandbox", pinned.lost()));
            }
        } catch (RuntimeException | Error e) {
            anyDenied = true;
            destroy(held);
            throw e;
        }
        // The agent's and the baseline's are created side by side, and the other was ready first.
        destroy(held);
        return open(on, role, time, layers);
    }

    private synchronized void shareCaps(GatewayTunnel tunnel) {
        if (previous != null) {
            tunnel.shareCapsWith(previous);
        }
        previous = tunnel;
    }

    private synchronized void note(Sandbox sandbox) {
        anyCreated = true;
        protections.retainAll(sandbox.protections());
        imageDigest = sandbox.imageDigest().orElse(null);
    }

    private static void copy(StartingFiles files, Sandbox sandbox) {
        try {
            files.copyInto(sandbox);
        } catch (SandboxException e) {
            throw e.kind() == SandboxException.Kind.LIMIT_EXCEEDED
                    ? SandboxException.withRemedy(
                            e.kind(), String.valueOf(e.getMessage()), "Raise diskBytes in the environment.", e)
                    : e;
        }
    }

    private @Nullable Opened takeUnused() {
        Opened taken = unused;
        unused = null;
        return taken;
    }

    private void destroy(HeldSandbox held) {
        boolean gone = held.destroy();
        synchronized (this) {
            allDestroyed &= gone;
        }
    }
}
