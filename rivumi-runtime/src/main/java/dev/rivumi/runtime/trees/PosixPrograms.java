package dev.rivumi.runtime.trees;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** What a sandbox's file calls cannot do, done by its own POSIX programs. */
public final class PosixPrograms {
    /** A mount cannot be emptied, and one in the workspace is the mark of a host folder, which must not be. */
    private static final String EMPTY_FOLDER = """
            grep -q -e " $1/" -e " ${NEXT_TO_EMPTY:-$1}/" /proc/mounts
            case $? in
              1) ;;
              0) echo "It is a folder of the host, or has a mount in it. Nothing was changed." >&2; exit 1 ;;
              *) echo "It takes grep and /proc to rule out a host's folder. Nothing was changed." >&2; exit 1 ;;
            esac
            chmod u+rwx "$1" 2>/dev/null
            find "$1" -mindepth 1 -maxdepth 1 -type d -exec chmod -R u+rwx {} +
            find "$1" -mindepth 1 -maxdepth 1 -exec rm -rf {} +
            """;

    private PosixPrograms() {}

    public static void emptyWorkspace(Sandbox sandbox) {
        require(sandbox.run(emptying(Sandbox.WORKSPACE)), "empty the workspace");
    }

    /** Empties neither unless both may be emptied. */
    public static void emptyWorkspaceAndHome(Sandbox sandbox) {
        Command first = emptying(Sandbox.WORKSPACE).withVariable("NEXT_TO_EMPTY", Sandbox.HOME);
        require(sandbox.run(first), "empty the workspace and the home folder");
        require(sandbox.run(emptying(Sandbox.HOME)), "empty the home folder");
    }

    private static Command emptying(String folder) {
        // The test kit's fake backend, which has no shell, knows the script by this name.
        return Command.of("sh", "-c", EMPTY_FOLDER, "rivumi-empty-folder", folder)
                .withFolder("/");
    }

    /** Deletes files and links, and the folders that this leaves empty. No folder's content goes, so no mount's does. */
    public static void deleteFromWorkspace(Sandbox sandbox, List<String> paths) {
        Batch files = new Batch(sandbox, "rm", "-f");
        SortedSet<String> deepestFirst = new TreeSet<>(Comparator.reverseOrder());
        for (String path : paths) {
            files.add(Sandbox.WORKSPACE + "/" + path);
            for (String folder = Entry.parentOf(path); !folder.isEmpty(); folder = Entry.parentOf(folder)) {
                deepestFirst.add(Sandbox.WORKSPACE + "/" + folder);
            }
        }
        files.flush();
        Batch folders = new Batch(sandbox, "sh", "-c", "rmdir \"$@\" 2>/dev/null; true", "sh");
        deepestFirst.forEach(folders::add);
        folders.flush();
    }

    static void require(CommandResult result, String what) {
        if (!result.succeeded()) {
            throw new SandboxException(
                    SandboxException.Kind.BAD_PATH,
                    "Cannot " + what + " (exit code " + result.exitCode() + "). "
                            + UntrustedText.line(result.stderr().text().strip(), 500));
        }
    }

    /** Runs one program on many absolute paths, as xargs does. */
    static final class Batch {
        private static final int MAX_CHARS = 16_000;

        private final Sandbox sandbox;
        private final List<String> program;
        private final List<String> paths = new ArrayList<>();
        private int chars;

        Batch(Sandbox sandbox, String... program) {
            this.sandbox = sandbox;
            this.program = List.of(program);
        }

        void add(String path) {
            paths.add(path);
            chars += path.length();
            if (chars > MAX_CHARS) {
                flush();
            }
        }

        void flush() {
            if (!paths.isEmpty()) {
                List<String> argv =
                        Stream.concat(program.stream(), paths.stream()).toList();
                require(sandbox.run(Command.of(argv)), "run " + program.get(0));
                paths.clear();
                chars = 0;
            }
        }
    }
}
