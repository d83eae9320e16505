package dev.rivumi.runtime.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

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

    private Baseline() {}

    static CommandResult commit(Sandbox sandbox, String folder, Deadline deadline) {
        return commit(sandbox, folder, Set.of(), deadline);
    }

    /** Returns the result of the step that failed, or else of the last. */
    static CommandResult commit(Sandbox sandbox, String folder, Set<String> leftOut, Deadline deadline) {
        CommandResult result = sandbox.run(git(List.of("init", "--quiet", "--template="), folder, deadline));
        if (result.succeeded()) {
            result = sandbox.run(add(leftOut, folder, deadline));
        }
        return result.succeeded()
                ? sandbox.run(
                        git(List.of("commit", "--quiet", "--allow-empty", "--message=Baseline"), folder, deadline))
                : result;
    }

    private static Command add(Set<String> leftOut, String folder, Deadline deadline) {
        if (leftOut.isEmpty()) {
            return git(List.of("add", "--all", "--force"), folder, deadline);
        }
        String paths =
                leftOut.stream().map(path -> "\0:(exclude,literal)" + path).collect(Collectors.joining("", ".", ""));
        return git(
                        List.of("add", "--all", "--force", "--pathspec-from-file=-", "--pathspec-file-nul"),
                        folder,
                        deadline)
                .withStdin(paths.getBytes(UTF_8));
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
