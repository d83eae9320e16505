package dev.rivumi.runtime.lifecycle;

import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;

/** Turns a folder of a sandbox into a git repository with everything in it, ignored or not, in one commit. */
final class Baseline {
    /** The repository is thrown away, so nothing is compressed, and the files go into one pack. */
    private static final List<String> SETTINGS = List.of(
            "core.compression=0",
            "core.bigFileThreshold=1",
            "core.safecrlf=false",
            "gc.auto=0",
            "maintenance.auto=false",
            "init.defaultBranch=main",
            "user.name=Rivumi",
            "user.email=rivumi@example.com");

    private static final List<List<String>> STEPS = List.of(
            List.of("init", "--quiet", "--template="),
            List.of("add", "--all", "--force"),
            List.of("commit", "--quiet", "--allow-empty", "--message=Baseline"));

    private Baseline() {}

    /** Returns the result of the step that failed, or else of the last. */
    static CommandResult commit(Sandbox sandbox, String folder, Deadline deadline) {
        for (int step = 0; ; step++) {
            CommandResult result = sandbox.run(git(STEPS.get(step), folder, deadline));
            if (!result.succeeded() || step == STEPS.size() - 1) {
                return result;
            }
        }
    }

    static Command git(List<String> arguments, String folder, Deadline deadline) {
        List<String> argv = new ArrayList<>(List.of("git"));
        SETTINGS.forEach(setting -> argv.addAll(List.of("-c", setting)));
        argv.addAll(arguments);
        return withoutConfiguration(Command.of(argv)).withFolder(folder).withTimeout(deadline.remaining());
    }

    static Command withoutConfiguration(Command git) {
        return git.withVariable("GIT_CONFIG_NOSYSTEM", "1").withVariable("GIT_CONFIG_GLOBAL", "/dev/null");
    }
}
