package com.example.jail;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.guest.Guest;
import dev.rivumi.sandbox.guest.backend.Deadline;
import dev.rivumi.sandbox.guest.backend.GuestProvider;
import dev.rivumi.sandbox.guest.backend.Launch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Starts the guest under bubblewrap. Commands, files and tunnels are the guest's work. */
final class JailProvider extends GuestProvider {
    private static final String DROP_ROOT = "setpriv --reuid=65534 --regid=65534 --clear-groups ";
    private static final String BUBBLEWRAP = "bwrap --unshare-all --unshare-user --uid 1000 --new-session --as-pid-1"
            + " --ro-bind /usr /usr --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64"
            + " --proc /proc --dev /dev --tmpfs /tmp --tmpfs /workspace --tmpfs /home/sandbox --tmpfs /run/rivumi";

    JailProvider() {
        super("jail");
    }

    @Override
    protected Sandbox start(Launch launch) throws IOException {
        Path guest = Files.createTempFile("jail-guest", "");
        try {
            Files.write(guest, Guest.binary(System.getProperty("os.arch")));
            // snippet connect
            Process jail = launch.provision(() -> {
                Process started = startBubblewrap(guest);
                launch.onDestroy(deadline -> kill(started, deadline));
                return started;
            });
            return launch.connector()
                    .protections(Protection.requiredByDefault())
                    .lastWords(() -> lastWords(jail))
                    .connect(jail.getInputStream(), jail.getOutputStream());
            // end snippet
        } finally {
            Files.delete(guest); // The jail has its own copy by now.
        }
    }

    @Override
    protected void destroyLeftover(String id, Deadline deadline) {
        // There is none: a guest exits when its host's end of the stream closes.
    }

    private static Process startBubblewrap(Path guest) throws IOException {
        boolean root = Files.getAttribute(guest, "unix:uid").equals(0);
        // Bubblewrap copies the guest in. A file that this JVM has just written may still be too busy to run.
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", "exec \"$@\" 3<\"$0\"", guest.toString()));
        argv.addAll(List.of(((root ? DROP_ROOT : "") + BUBBLEWRAP).split(" ")));
        argv.addAll(List.of("--perms", "0555", "--file", "3", "/guest", "--remount-ro", "/"));
        argv.addAll(Guest.serveCommand("/guest"));
        ProcessBuilder launcher = new ProcessBuilder(argv);
        launcher.environment().clear();
        return launcher.start();
    }

    private static String lastWords(Process jail) {
        jail.onExit().completeOnTimeout(jail, 1, TimeUnit.SECONDS).join();
        return jail.isAlive() ? "" : jail.errorReader().lines().findFirst().orElse("");
    }

    private static void kill(Process jail, Deadline deadline) throws IOException {
        while (jail.isAlive()) {
            // The guest is the jail's first process and takes all others with it. Bubblewrap exits after that.
            jail.children().forEach(ProcessHandle::destroyForcibly);
            if (!deadline.pause(Duration.ofMillis(2))) {
                throw new IOException("bubblewrap is still running");
            }
        }
    }
}
