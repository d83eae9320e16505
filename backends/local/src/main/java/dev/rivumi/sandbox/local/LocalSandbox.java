package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.GuestConnector;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.Launch;
import dev.rivumi.sandbox.local.view.HostView;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One sandbox that this process starts, from its record to its removal. It may be destroyed at any point. */
final class LocalSandbox {
    /** How long a guest gets to leave by itself. */
    private static final Duration GRACE = Duration.ofMillis(500);

    private final HostFacts host;
    private final HostView view;
    private final LocalStateFolder state;
    private final LayerPool pool;
    private final SandboxSpec spec;
    private final Launch launch;
    private final String marker = UUID.randomUUID().toString();
    private final SandboxCgroups cgroups;
    private @Nullable BubblewrapProcess bubblewrap;
    private volatile boolean connected;
    private boolean lacksRedirects;

    LocalSandbox(HostFacts host, HostView view, LocalStateFolder state, LayerPool pool, Launch launch) {
        this.host = host;
        this.view = view;
        this.state = state;
        this.pool = pool;
        this.spec = launch.spec();
        this.launch = launch;
        this.cgroups = new SandboxCgroups(host.cgroups(), "rivumi-" + spec.id() + "-" + marker.substring(0, 8));
    }

    Sandbox create() throws IOException {
        List<BindMount> layers = layOut();
        BubblewrapProcess started = launch.provision(() -> start(layers));
        GuestConnector connector = launch.connector()
                .protections(protections())
                .directPipes()
                .resourceLimits()
                .watchMemory()
                .overlays(LauncherArguments.UPPER_FOLDER, LauncherArguments.LOWER_FOLDER)
                .lastWords(started::lastWords)
                .outOfMemory(() -> cgroups.killedForMemory() && !started.exitsCleanly(GRACE));
        if (lacksRedirects) {
            connector.rebuildRenamedFolders();
        }
        if (cgroups.oomCounter() != null) {
            connector.outOfMemoryCounter(LauncherArguments.OOM_COUNTER);
        }
        Sandbox sandbox;
        try {
            sandbox = connector.connect(
                    started.process().getInputStream(), started.process().getOutputStream());
        } catch (SandboxException e) {
            throw e.kind() == SandboxException.Kind.FAILED ? explain(e, started.lastWords()) : e;
        }
        connected = true;
        // Another process may have destroyed this id before there was anything to kill.
        if (state.records().find(spec.id()).isEmpty()) {
            throw launch.destroyedMeanwhile();
        }
        return sandbox;
    }

    /** May take long, so it holds no lock that destroying needs. */
    private List<BindMount> layOut() throws IOException {
        List<String> mountTargets = spec.mounts().stream().map(Mount::target).toList();
        List<BindMount> layers = new ArrayList<>();
        for (Layer layer : spec.layers()) {
            if (mountTargets.contains(layer.folder())) {
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        layer.folder() + " cannot be both a mount and a layer. Give only one of them.");
            }
            LayerManifest wanted = LayerManifest.of(layer, mountTargets);
            lacksRedirects |= host.user().isEmpty() || !wanted.isRedirectable();
            LayerSlot slot = pool.acquire(layer, wanted, host.user().orElse(0), launch::isCondemned);
            launch.onDestroy(deadline -> pool.release(slot));
            layers.add(
                    BindMount.ofLayer(slot.folder, layer.folder(), host.user().isPresent()));
        }
        return layers;
    }

    private BubblewrapProcess start(List<BindMount> layers) throws IOException {
        Path launcher = state.launcher();
        List<BindMount> binds = spec.mounts().isEmpty()
                ? List.of()
                : BindMount.resolve(
                        spec.mounts(), host.user().isPresent(), List.of(launcher.toRealPath(), host.bwrap()));
        Mount writable = writableWorkspace();
        Path claim = writable == null ? null : GitPlaceholder.claimPath(writable, marker);
        RecordedSandbox recorded = RecordedSandbox.of(spec, marker, cgroups.folders(), claim);
        state.records().add(recorded.entry());
        launch.onDestroy(deadline -> remove(recorded, deadline));

        cgroups.create(spec);
        if (writable != null && claim != null) {
            GitPlaceholder.claim(writable, claim);
        }
        LauncherArguments.Start start = new LauncherArguments.Start(
                launcher,
                host.user(),
                cgroups.joinFiles(),
                cgroups.oomCounter(),
                layers,
                SandboxRoot.of(
                        view,
                        binds,
                        state.resolve("").toRealPath(),
                        spec.hidden(),
                        host.user().isPresent()),
                marker);
        bubblewrap = BubblewrapProcess.start(spec.id(), LauncherArguments.commandLine(host.bwrap(), spec, start));
        return bubblewrap;
    }

    private void remove(RecordedSandbox recorded, Deadline deadline) throws IOException {
        if (bubblewrap != null && !(connected && bubblewrap.exitsCleanly(GRACE))) {
            recorded.killProcesses(deadline);
        }
        recorded.erase(state.records(), deadline);
    }

    private Set<Protection> protections() {
        Set<Protection> protections = EnumSet.of(
                Protection.FILE_ISOLATION, Protection.PROCESS_ISOLATION, Protection.EGRESS_DENIED, Protection.NON_ROOT);
        protections.addAll(cgroups.protections());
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
        return HostProblems.recognise(printed).orElse(failure);
    }
}
