package dev.rivumi.sandbox.guest;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Connects one {@link Sandbox} to one running guest. Made by {@link Guest#connector}. Not thread-safe. */
public final class GuestConnector {
    /** What the guest can apply, in the order of the bits that it reports. */
    private static final List<Protection> REPORTED =
            List.of(Protection.NO_NEW_PRIVILEGES, Protection.SECCOMP, Protection.LANDLOCK, Protection.NON_ROOT);

    private static final Map<String, String> DEFAULT_VARIABLES = Map.of(
            "PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
            "HOME", Sandbox.HOME,
            "LANG", "C.UTF-8");

    private static final Pattern FIXED_VARIABLE = Pattern.compile("HOME=|(LANG|LC_ALL|LC_CTYPE)=(?!.*(?i:utf-?8))");

    private static final int LEAST_WINDOW = 256 << 10;
    private static final int REMOTE_WINDOW = 4 << 20;
    private static final int MOST_WINDOW = 16 << 20;
    private static final long FEWEST_FILES = 100_000;
    private static final long BYTES_PER_FILE = 4096;
    private static final long MOST_MEMORY_RESERVE = 256 << 20;

    private final String backend;
    private final SandboxSpec spec;
    private final Runnable destroy;
    private final Set<Protection> protections = EnumSet.noneOf(Protection.class);
    private final Map<String, String> variables = new HashMap<>(DEFAULT_VARIABLES);
    private final List<String> oomCounters = new ArrayList<>();
    private BooleanSupplier outOfMemory = () -> false;
    private Supplier<String> lastWords = () -> "";
    private @Nullable String imageDigest;
    private @Nullable String exactImage;
    private Duration patience = Duration.ofSeconds(30);
    private @Nullable URI gatewayUrl;
    private int window = LEAST_WINDOW;
    private List<String> overlayFolders = List.of();
    private boolean rebuildRenamedFolders;
    private boolean directPipes;
    private boolean denyIpSockets;
    private boolean resourceLimits;
    private boolean watchMemory;
    private boolean watchBelowLimit;

    GuestConnector(String backend, SandboxSpec spec, Runnable destroy) {
        this.backend = backend;
        this.spec = spec;
        this.destroy = destroy;
    }

    /**
     * Declares what the backend itself enforces. The guest adds no new privileges, seccomp and Landlock where it could
     * apply them, and withdraws {@link Protection#NON_ROOT} if it finds itself root.
     */
    public GuestConnector protections(Set<Protection> enforced) {
        protections.addAll(enforced);
        return this;
    }

    /** Sets the digest that {@link Sandbox#imageDigest()} returns. */
    public GuestConnector imageDigest(String digest) {
        imageDigest = digest;
        return this;
    }

    /** Sets the name that {@link Sandbox#exactImage()} returns. */
    public GuestConnector exactImage(String name) {
        exactImage = name;
        return this;
    }

    /** Sets the address that {@link Sandbox#gatewayUrl()} returns. */
    public GuestConnector gatewayUrl(URI url) {
        gatewayUrl = url;
        return this;
    }

    /**
     * Sets how many bytes may be on their way to the guest, from the default of 256 KiB, which every transport takes,
     * to 16 MiB. Raise it where a round trip is slow; each operation may then hold that much more of the heap.
     */
    public GuestConnector window(int bytes) {
        if (bytes < LEAST_WINDOW || bytes > MOST_WINDOW) {
            throw new IllegalArgumentException("A window must be from 256 KiB to 16 MiB, not " + bytes + " bytes.");
        }
        window = bytes;
        return this;
    }

    /**
     * Declares that the two streams are the pipes of a child process, with nothing between them and the guest. Bulk bytes
     * then move faster, since the guest need not acknowledge or copy them.
     */
    public GuestConnector directPipes() {
        directPipes = true;
        return this;
    }

    /**
     * Adds variables, such as an image's {@code PATH}, that override the defaults and yield to the spec's. {@code HOME}
     * and a locale that is not UTF-8 are left out, since every sandbox has the same home and encoding.
     */
    public GuestConnector variables(Map<String, String> defaults) {
        defaults.forEach((name, value) -> {
            if (!FIXED_VARIABLE.matcher(name + "=" + value).lookingAt()) {
                variables.put(name, value);
            }
        });
        return this;
    }

    /**
     * Names a file, as the guest sees it, whose {@code oom_kill} line counts the processes that the memory limit has
     * killed: {@code memory.events}, {@code memory.oom_control} or {@code /proc/vmstat}. With it, a command's result can
     * say out of memory. Of several, the first that opens is used.
     */
    public GuestConnector outOfMemoryCounter(String path) {
        oomCounters.add(path);
        return this;
    }

    /** Sets what is asked, once and before destroying, whether a guest that vanished ran out of memory. */
    public GuestConnector outOfMemory(BooleanSupplier evidence) {
        outOfMemory = evidence;
        return this;
    }

    /**
     * Sets what is asked, once and before destroying, why a guest vanished or fell silent: its standard error or a
     * console. It must answer within seconds. The end of the answer goes into the exception, made printable.
     */
    public GuestConnector lastWords(Supplier<String> diagnostics) {
        lastWords = diagnostics;
        return this;
    }

    /** Sets how long the guest may leave the host waiting, from its start on, before it is given up; 30 s by default. */
    public GuestConnector patience(Duration patience) {
        if (patience.isNegative() || patience.isZero() || patience.toDays() > 0) {
            throw new IllegalArgumentException("Patience must be positive and under a day, not " + patience + ".");
        }
        this.patience = patience;
        return this;
    }

    /**
     * Has the guest deny IP sockets altogether, which gives {@link Protection#EGRESS_DENIED} on a network that the
     * backend cannot close. Loopback and tunnels then do not work either.
     */
    public GuestConnector denyIpSockets() {
        denyIpSockets = true;
        return this;
    }

    /**
     * Has the guest stand in with rlimits for the memory and process limits that {@link #protections} lacks. It caps
     * the memory of each process alone, which is not {@link Protection#MEMORY_LIMIT}. Use it only in a user namespace or
     * under a user of the sandbox's own, since processes are counted by user.
     */
    public GuestConnector resourceLimits() {
        resourceLimits = true;
        return this;
    }

    /**
     * Has the guest add up the sandbox's memory and kill a command that passes the limit, if {@link #protections} lacks
     * {@link Protection#MEMORY_LIMIT}. That gives {@link Protection#MEMORY_WATCH}, in place of a cap on each process. Use
     * it only where the guest is pid 1 and the sandbox has an IPC namespace of its own.
     */
    public GuestConnector watchMemory() {
        watchMemory = true;
        return this;
    }

    /**
     * Has the guest kill the largest command shortly before the backend's own memory limit is reached: a quarter of the
     * limit before it, and at most 256 MiB. Use it where that limit would end the whole sandbox. The sandbox needs process
     * and IPC namespaces of its own.
     */
    public GuestConnector watchMemoryBelowLimit() {
        watchBelowLimit = true;
        return this;
    }

    /**
     * Declares that each of the spec's layers is mounted as an overlay, with its upper folder in a tmpfs of its own and
     * without an index or metadata copies. The guest then counts their files and answers {@link Sandbox#walkChanges}.
     * Without this, a spec that has layers is refused.
     *
     * @param upperFolder the guest's descriptor of the workspace's upper folder, if the workspace has a layer. Nothing
     *     else of the host may be reachable from it, not even by {@code ..}.
     * @param lowerFolder the same for the lower folder, which must be mounted read-only
     */
    public GuestConnector overlays(int upperFolder, int lowerFolder) {
        if (upperFolder < 3 || lowerFolder < 3) {
            throw new IllegalArgumentException("A folder's descriptor must be above the standard streams.");
        }
        overlayFolders = List.of("--upper", Integer.toString(upperFolder), "--lower", Integer.toString(lowerFolder));
        return this;
    }

    /** Has the guest rebuild a layer's folder before it is renamed, for {@link #overlays} that cannot redirect it. */
    public GuestConnector rebuildRenamedFolders() {
        rebuildRenamedFolders = true;
        return this;
    }

    /**
     * Shakes hands with the guest and returns its sandbox, which then owns both streams. On any failure the sandbox is
     * destroyed first.
     *
     * @param fromGuest its standard output, which must not be logged
     * @param toGuest its standard input, likewise
     * @throws SandboxException {@code UNSUPPORTED} if the spec requires a protection that is not in force, {@code
     *     FAILED} if the guest is from another build or did not start
     */
    public Sandbox connect(InputStream fromGuest, OutputStream toGuest) {
        GuestLink link = new GuestLink(
                spec.id(),
                patience,
                window,
                directPipes,
                new DestroyHook(destroy),
                new GuestFailures(spec, outOfMemory, lastWords),
                fromGuest,
                toGuest);
        try {
            link.start();
            if (overlayFolders.isEmpty() && !spec.layers().isEmpty()) {
                throw new SandboxException(
                        SandboxException.Kind.UNSUPPORTED,
                        "The " + backend + " backend cannot copy on write. Write the files instead of giving a layer.");
            }
            Set<Protection> inForce = inForce(configure(link));
            spec.checkEnforced(backend, inForce);
            variables.computeIfPresent("PATH", (name, path) -> MountedTools.onPath(spec.mounts(), path));
            variables.putAll(spec.variables());
            return new GuestSandbox(
                    link, spec.id(), inForce, imageDigest, exactImage, gatewayUrl, variables, !denyIpSockets);
        } catch (RuntimeException e) {
            RuntimeException failure = e instanceof SandboxException lost && lost.kind() == SandboxException.Kind.GONE
                    ? GuestFailures.restate(lost, SandboxException.Kind.FAILED)
                    : e;
            try {
                link.close();
            } catch (RuntimeException notDestroyed) {
                failure.addSuppressed(notDestroyed);
            }
            throw failure;
        }
    }

    /**
     * Installs the guest on a machine that offers no stream, and connects as {@link #connect(InputStream, OutputStream)}
     * does. If scripts run as root there, commands run as user 1000. Otherwise they run as the scripts' user, and the
     * machine needs Landlock and the sandbox's folders. An idle sandbox costs one call in 20 seconds.
     */
    public Sandbox connect(RemoteMachine machine) {
        RemoteMachineStreams streams = new RemoteMachineStreams(machine);
        Supplier<String> backendsWords = lastWords;
        return window(Math.max(window, REMOTE_WINDOW))
                .lastWords(() -> backendsWords.get() + "\n" + streams.failure())
                .connect(streams.fromGuest(), streams.toGuest());
    }

    private int configure(GuestLink link) {
        try (Channel channel = link.open(Frame.Type.CONFIGURE, options())) {
            WaitBudget waiting = link.newBudget();
            int applied = channel.take(waiting, Frame.Type.READY).number();
            channel.take(waiting, Frame.Type.END);
            return applied;
        }
    }

    private List<String> options() {
        List<String> options = new ArrayList<>();
        options.addAll(List.of("--lifetime-ms", Long.toString(spec.lifetime().toMillis())));
        options.addAll(
                List.of("--max-files", Long.toString(Math.max(FEWEST_FILES, spec.diskBytes() / BYTES_PER_FILE))));
        options.addAll(List.of("--window", Integer.toString(window)));
        oomCounters.forEach(path -> options.addAll(List.of("--oom-counter", path)));
        if (directPipes) {
            options.add("--direct-pipes");
        }
        if (denyIpSockets) {
            options.add("--deny-ip");
        }
        spec.mounts().forEach(mount -> options.addAll(List.of("--mount", mount.target())));
        for (Layer layer : spec.layers()) {
            options.addAll(List.of("--layer", layer.folder()));
            if (layer.folder().equals(Sandbox.WORKSPACE)) {
                options.addAll(overlayFolders);
            }
        }
        if (rebuildRenamedFolders) {
            options.add("--rebuild-folders");
        }
        if (resourceLimits && !protections.contains(Protection.PROCESS_LIMIT)) {
            options.addAll(List.of("--max-processes", Integer.toString(spec.maxProcesses())));
        }
        if (watchBelowLimit) {
            long reserve = Math.min(spec.memoryBytes() / 4, MOST_MEMORY_RESERVE);
            options.addAll(List.of("--max-memory", Long.toString(spec.memoryBytes() - reserve), "--before-kernel"));
        } else if ((watchMemory || resourceLimits) && !protections.contains(Protection.MEMORY_LIMIT)) {
            options.addAll(List.of(watchMemory ? "--max-memory" : "--max-data", Long.toString(spec.memoryBytes())));
        }
        return options;
    }

    private Set<Protection> inForce(int applied) {
        Set<Protection> inForce = EnumSet.copyOf(protections);
        for (int bit = 0; bit < REPORTED.size(); bit++) {
            Protection protection = REPORTED.get(bit);
            boolean reported = (applied & (1 << bit)) != 0;
            // The guest knows its user inside; only the backend knows who that is on the host.
            if (protection != Protection.NON_ROOT && reported) {
                inForce.add(protection);
            } else if (protection == Protection.NON_ROOT && !reported) {
                inForce.remove(protection);
            }
        }
        if (denyIpSockets) {
            inForce.add(Protection.EGRESS_DENIED);
        }
        if (resourceLimits) {
            inForce.add(Protection.PROCESS_LIMIT);
        }
        if (watchMemory || watchBelowLimit || inForce.contains(Protection.MEMORY_LIMIT)) {
            inForce.add(Protection.MEMORY_WATCH);
        }
        return inForce;
    }
}
