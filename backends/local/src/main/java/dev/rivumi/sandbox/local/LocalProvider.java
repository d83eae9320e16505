package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxInfo;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.HostProcesses;
import dev.rivumi.sandbox.guest.backend.Launch;
import dev.rivumi.sandbox.guest.backend.RecordFolder;
import dev.rivumi.sandbox.local.view.HostView;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates sandboxes with bubblewrap. */
final class LocalProvider extends GuestProvider {
    static final String NAME = "local";

    private final LocalSettings settings;
    private final CopyOnWriteProbe copyOnWriteProbe = new CopyOnWriteProbe(this);
    private @Nullable HostFacts host;
    private volatile @Nullable HostView view;
    private @Nullable LocalStateFolder state;
    private @Nullable LayerPool pool;

    LocalProvider(LocalSettings settings) {
        super(NAME);
        this.settings = settings;
    }

    @Override
    public boolean canMount() {
        return true;
    }

    @Override
    public boolean canCopyOnWrite() {
        return copyOnWriteProbe.passes();
    }

    @Override
    public Probe probe() {
        return tryOut(
                SandboxSpec.builder().build(),
                Command.of("true"),
                "Check that 'bwrap --unshare-all --ro-bind / / true' works for this user.");
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        LocalStateFolder folder = state();
        return new LocalSandbox(host(), view(), folder, pool(), launch).create();
    }

    @Override
    protected Optional<List<SandboxInfo>> find(Map<String, String> labels) throws IOException {
        return Optional.of(state().records().list());
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) throws IOException {
        Optional<RecordFolder.Entry> left =
                HostFacts.isLinux() ? state().records().find(id) : Optional.empty();
        if (left.isPresent()) {
            RecordedSandbox recorded = new RecordedSandbox(left.get());
            recorded.killProcesses(deadline);
            recorded.erase(state().records(), deadline);
            pool().sweep();
        }
    }

    @Override
    protected synchronized void release() throws IOException {
        if (state != null && state.wasUsed()) {
            pool().close();
            state.close();
        }
    }

    @Override
    protected String remedyFor(Set<Protection> missing) {
        List<String> remedies = new ArrayList<>();
        if (missing.contains(Protection.MEMORY_LIMIT) || missing.contains(Protection.CPU_LIMIT)) {
            remedies.add(
                    "For the kernel's limits, let this process create cgroups: run it as a systemd service with Delegate=yes and"
                            + " DelegateSubgroup=main, or name a delegated cgroup in the 'cgroup' setting.");
        }
        if (missing.contains(Protection.LANDLOCK) || missing.contains(Protection.SECCOMP)) {
            remedies.add("For Landlock and seccomp, run Linux 5.13 or newer with landlock in its lsm= list.");
        }
        return String.join(" ", remedies);
    }

    private synchronized LocalStateFolder state() throws IOException {
        if (!HostFacts.isLinux()) {
            throw SandboxException.unavailable(
                    "The local backend needs Linux, and this is " + System.getProperty("os.name") + ".",
                    "Use the docker backend.");
        }
        state = state != null ? state : new LocalStateFolder(settings.state(), HostProcesses.uid());
        return state;
    }

    private synchronized LayerPool pool() throws IOException {
        pool = pool != null ? pool : new LayerPool(state(), LayerPool.Bounds.DEFAULT);
        return pool;
    }

    private synchronized HostFacts host() throws IOException {
        host = host != null ? host : HostFacts.inspect(settings);
        return host;
    }

    private HostView view() throws IOException {
        HostView known = view;
        known = known != null && known.isCurrent() ? known : new HostView();
        view = known;
        return known;
    }
}
