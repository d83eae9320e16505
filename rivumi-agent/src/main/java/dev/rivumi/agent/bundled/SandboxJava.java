package dev.rivumi.agent.bundled;

import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Mount;
import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Whether the agent can run inside a sandbox, and on which JVM.
 *
 * @param launcher the path of {@code java} in the sandbox; empty if there is an obstacle
 * @param obstacle why the agent cannot run inside; empty if it can
 */
public record SandboxJava(String launcher, String obstacle) {
    private static final String MOUNTED_HOME = "/opt/rivumi/jdk";
    private static final int CANNOT_ISOLATE = 3;

    /**
     * Prints the first of its arguments that is Java 17 or newer and lies where no command can change it. The launcher
     * answers --full-version by itself, without starting a JVM.
     */
    private static final String FIND = """
            [ -n "$RIVUMI_GUEST" ] && "$RIVUMI_GUEST" isolate sh -c : || exit 3
            for java; do
              java=$(command -v "$java") && java=$(command -p readlink -f "$java") || continue
              case $java in /workspace/* | "$HOME"/* | /tmp/* | /dev/* | /run/*) continue ;; esac
              [ ! -w "${java%/bin/java}/lib" ] || continue
              version=$(/usr/bin/env -i "$java" --full-version) && version=${version#* } || continue
              if [ "${version%%[!0-9]*}" -ge 17 ]; then printf %s "$java"; exit; fi
            done
            exit 1
            """;

    /** Lets sandboxes that are made of the host's own files see the host's JDK. They already see {@code /usr}. */
    public static void offerHostJdk(AgentSetup setup) {
        Path home = hostHome();
        if (setup.canMount() && !setup.hasImage() && !home.startsWith("/usr")) {
            setup.sandbox().mount(Mount.readOnly(home, MOUNTED_HOME));
        }
    }

    /** Finds out by trying, which takes one command. */
    public static SandboxJava in(Sandbox sandbox) {
        return in(sandbox, List.of(MOUNTED_HOME + "/bin/java", hostHome() + "/bin/java", "java"));
    }

    static SandboxJava in(Sandbox sandbox, List<String> candidates) {
        if (!sandbox.protections().contains(Protection.LANDLOCK)) {
            return none("the sandbox has no Landlock, which hides the token from the agent's commands");
        }
        List<String> argv = new ArrayList<>(List.of("/bin/sh", "-c", FIND, "sh"));
        argv.addAll(candidates);
        CommandResult found =
                sandbox.run(Command.of(argv).withTimeout(Duration.ofMinutes(1)).withMaxOutputBytes(4096));
        if (found.succeeded()) {
            return new SandboxJava(found.stdout().text(), "");
        }
        return none(
                found.exitCode() == CANNOT_ISOLATE
                        ? "the sandbox cannot isolate the agent's commands from it"
                        : "the sandbox has no read-only Java 17 or newer on its PATH");
    }

    public static SandboxJava none(String obstacle) {
        return new SandboxJava("", obstacle);
    }

    private static Path hostHome() {
        try {
            return Path.of(System.getProperty("java.home")).toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException("The JDK that this JVM was started from is gone. Restart it.", e);
        }
    }
}
