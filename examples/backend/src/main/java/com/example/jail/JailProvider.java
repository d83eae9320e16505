package com.example.jail;

import dev.rivumi.sandbox.Probe;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxSpec;
import dev.rivumi.sandbox.guest.Guest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Starts the guest under bubblewrap. Commands, files and tunnels are the guest's work. */
final class JailProvider implements SandboxProvider {
    private static final String DROP_ROOT = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
    private static final String BUBBLEWRAP = "bwrap --unshare-all --unshare-user --uid 1000 --new-session --as-pid-1"
            + " --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64"
            + " --proc /proc --dev /dev --tmpfs /tmp --tmpfs /workspace --tmpfs /home/sandbox --tmpfs /run/rivumi";

    private final Map<String, Process> jails = new ConcurrentHashMap<>();

    @Override
    public String name() {
        return "jail";
    }

    @Override
    public Probe probe() {
        try (Sandbox sandbox = create(SandboxSpec.builder().build())) {
            return Probe.usable(sandbox.protections());
        } catch (SandboxException e) {
            return Probe.failed(e, "Install bubblewrap, and allow unprivileged user namespaces.");
        }
    }

    @Override
    public Sandbox create(SandboxSpec spec) {
        if (spec.image().isPresent() || !spec.mounts().isEmpty()) {
            throw new SandboxException(Kind.UNSUPPORTED, "The jail backend has no images or mounts. Use another.");
        }
        try {
            Path guest = Files.createTempFile("jail-guest", "");
            try {
                Files.write(guest, Guest.binary(System.getProperty("os.arch")));
                Files.setPosixFilePermissions(guest, PosixFilePermissions.fromString("r-xr-xr-x"));
                Process jail = start(spec.id(), guest);
                // snippet connect
                return Guest.connector(name(), spec, () -> destroy(spec.id()))
                        .protections(Protection.requiredByDefault())
                        .lastWords(() -> lastWords(jail))
                        .connect(jail.getInputStream(), jail.getOutputStream());
                // end snippet
            } finally {
                Files.delete(guest); // The jail's mount keeps the file alive.
            }
        } catch (IOException e) {
            throw new SandboxException(Kind.UNAVAILABLE, "Cannot start bubblewrap: " + e.getMessage(), e);
        }
    }

    private synchronized Process start(String id, Path guest) throws IOException {
        if (jails.containsKey(id)) {
            throw new SandboxException(Kind.FAILED, "The id " + id + " is in use. Choose another.");
        }
        boolean root = Files.getAttribute(guest, "unix:uid").equals(0);
        List<String> argv = new ArrayList<>(List.of(((root ? DROP_ROOT : "") + BUBBLEWRAP).split(" ")));
        argv.addAll(List.of("--ro-bind", guest.toString(), "/guest", "--remount-ro", "/"));
        argv.addAll(Guest.serveCommand("/guest"));
        ProcessBuilder launcher = new ProcessBuilder(argv);
        launcher.environment().clear();
        Process jail = launcher.start();
        jails.put(id, jail);
        return jail;
    }

    private static String lastWords(Process jail) {
        jail.onExit().completeOnTimeout(jail, 1, TimeUnit.SECONDS).join();
        return jail.isAlive() ? "" : jail.errorReader().lines().findFirst().orElse("");
    }

    @Override
    public void destroy(String id) {
        Process jail = jails.get(id);
        if (jail == null) {
            return;
        }
        // The guest is the jail's first process and takes all others with it. Bubblewrap exits after that.
        jail.children().forEach(ProcessHandle::destroyForcibly);
        try {
            if (!jail.waitFor(destroyTimeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw new SandboxException(Kind.TIMED_OUT, "The jail " + id + " is still there. Try again.");
            }
            jails.remove(id, jail);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException(Kind.INTERRUPTED, "Interrupted while destroying the jail " + id + ".");
        }
    }

    @Override
    public void close() {
        jails.keySet().forEach(this::destroy);
    }
}
