package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.GuestConnector;
import dev.rivumi.sandbox.local.view.HostView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One sandbox that this process starts, from its record to its removal. It may be destroyed at any point. */
final class LocalSandbox {
    /** How long a guest gets to leave by itself. */
    private static final Duration GRACE = Duration.ofMillis(500);

    private final Machine machine;
    private final HostView view;
    private final StateFolder state;
    private final LayerPool pool;
    private final SandboxSpec spec;
    private final Consumer<LocalSandbox> onGone;
    private final String marker = UUID.randomUUID().toString();
    private final Limits limits;
    private final List<LayerSlot> slots = new ArrayList<>();
    private @Nullable Footprint footprint;
    private @Nullable Bubblewrap bubblewrap;
    private volatile @Nullable Sandbox sandbox;
    private volatile boolean condemned;
    private boolean lacksRedirects;
    private boolean gone;

    LocalSandbox(
            Machine machine,
            HostView view,
            StateFolder state,
            LayerPool pool,
            SandboxSpec spec,
            Consumer<LocalSandbox> onGone) {
        this.machine = machine;
        this.view = view;
        this.state = state;
        this.pool = pool;
        this.spec = spec;
        this.onGone = onGone;
        this.limits = new Limits(machine.cgroups(), "rivumi-" + spec.id() + "-" + marker.substring(0, 8));
    }

    /** Starts the sandbox. After a failure the caller destroys it. */
    Sandbox create() throws IOException {
        Bubblewrap started = start(layOut());
        GuestConnector connector = Guest.connector(LocalProvider.NAME, spec, this::remove)
                .protections(protections())
                .resourceLimits()
                .watchMemory()
                .overlays(Policy.UPPER_FOLDER, Policy.LOWER_FOLDER)
                .lastWords(started::lastWords)
                .outOfMemory(() -> limits.killedForMemory() && !started.exitsCleanly(GRACE));
        if (lacksRedirects) {
            connector.rebuildRenamedFolders();
        }
        if (limits.oomCounter() != null) {
            connector.outOfMemoryCounter(Policy.OOM_COUNTER);
        }
        Sandbox connected;
        try {
            connected = connector.connect(
                    started.process().getInputStream(), started.process().getOutputStream());
        } catch (SandboxException e) {
            throw e.kind() == SandboxException.Kind.FAILED ? explain(e, started.lastWords()) : e;
        }
        sandbox = connected;
        // Another process may have destroyed this id before there was anything to kill.
        if (condemned || !state.has(spec.id())) {
            throw destroyedMeanwhile();
        }
        return connected;
    }

    void destroy() {
        Sandbox connected = sandbox;
        if (connected != null) {
            connected.close();
        } else {
            remove();
        }
    }

    /** May take long, so it holds no lock that destroying needs. */
    private List<Bind> layOut() throws IOException {
        List<String> mountTargets = spec.mounts().stream().map(Mount::target).toList();
        List<Bind> layers = new ArrayList<>();
        for (Layer layer : spec.layers()) {
            if (mountTargets.contains(layer.folder())) {
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        layer.folder() + " cannot be both a mount and a layer. Give only one of them.");
            }
            Manifest wanted = Manifest.of(layer, mountTargets);
            lacksRedirects |= machine.user().isEmpty() || !wanted.isRedirectable();
            LayerSlot slot = pool.acquire(layer, wanted, machine.user().orElse(0), () -> condemned);
            hold(slot);
            layers.add(Bind.ofLayer(slot.folder, layer.folder(), machine.user().isPresent()));
        }
        return layers;
    }

    private synchronized void hold(LayerSlot slot) {
        if (condemned) {
            pool.release(slot);
            throw destroyedMeanwhile();
        }
        slots.add(slot);
    }

    private synchronized Bubblewrap start(List<Bind> layers) throws IOException {
        if (condemned) {
            throw destroyedMeanwhile();
        }
        Path launcher = state.launcher();
        List<Bind> binds = spec.mounts().isEmpty()
                ? List.of()
                : Bind.resolve(
                        spec.mounts(), machine.user().isPresent(), List.of(launcher.toRealPath(), machine.bwrap()));
        Mount writable = writableWorkspace();
        Path claim = writable == null ? null : GitPlaceholder.claimPath(writable, marker);
        Footprint planned =
                new Footprint(SandboxInfo.of(spec.id(), spec.labels(), Instant.now()), marker, limits.folders(), claim);
        state.add(planned);
        footprint = planned;

        limits.create(spec);
        if (writable != null && claim != null) {
            GitPlaceholder.claim(writable, claim);
        }
        Policy.Start start = new Policy.Start(
                launcher,
                machine.user(),
                limits.joinFiles(),
                limits.oomCounter(),
                layers,
                Root.of(
                        view,
                        binds,
                        state.resolve("").toRealPath(),
                        spec.hidden(),
                        machine.user().isPresent()),
                marker);
        bubblewrap = Bubblewrap.start(spec.id(), Policy.commandLine(machine.bwrap(), spec, start));
        return bubblewrap;
    }

    private synchronized void remove() {
        condemned = true;
        if (!gone && footprint != null) {
            long deadline = System.nanoTime() + LocalProvider.DESTROY_BUDGET.toNanos();
            if (bubblewrap != null && !(sandbox != null && bubblewrap.exitsCleanly(GRACE))) {
                Sweeper.killProcesses(footprint, deadline);
            }
            LocalProvider.erase(state, footprint, deadline);
        }
        gone = true;
        slots.forEach(pool::release);
        slots.clear();
        onGone.accept(this);
    }

    private Set<Protection> protections() {
        Set<Protection> protections = EnumSet.of(
                Protection.FILE_ISOLATION, Protection.PROCESS_ISOLATION, Protection.EGRESS_DENIED, Protection.NON_ROOT);
        protections.addAll(limits.protections());
        if (writableWorkspace() == null) {
            protections.add(Protection.DISK_LIMIT);
        }
        return protections;
    }

    private @Nullable Mount writableWorkspace() {
        return spec.mounts().stream().filter(Mount::isWritable).findFirst().orElse(null);
    }

    private SandboxException explain(SandboxException failure, String printed) {
        if (printed.contains("cannot mount a layer")) {
            return new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    failure.getMessage() + ". Give layers only where canCopyOnWrite() is true.",
                    failure);
        }
        if (printed.contains("cannot share")) {
            return new SandboxException(
                    SandboxException.Kind.UNSUPPORTED,
                    failure.getMessage() + ". Under root, a sandbox runs as another user: run as the folder's owner,"
                            + " or put the folder where every user can read it.",
                    failure);
        }
        return Unavailable.recognise(printed).orElse(failure);
    }

    private SandboxException destroyedMeanwhile() {
        return new SandboxException(
                SandboxException.Kind.FAILED, "Sandbox " + spec.id() + " was destroyed while it was being created.");
    }
}
