package dev.rivumi.testkit.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** The commands with which the runtime itself lays out and empties folders, for snapshots and a set-up's output. */
final class RuntimeCommands {
    private RuntimeCommands() {}

    /** Returns the program for the runtime's own shell script, which no test means when it scripts {@code sh}. */
    static Optional<FakeProgram> forScript(List<String> argv) {
        boolean empties = argv.size() == 5 && argv.get(3).equals("rivumi-empty-folder");
        return empties ? Optional.of(process -> empty(process.files(), argv.get(4))) : Optional.empty();
    }

    /** Returns the program for a plain command, in the one form that the runtime uses. */
    static Optional<FakeProgram> forCommand(List<String> argv) {
        if (argv.equals(List.of("xargs", "-0", "rm", "-f"))) {
            return Optional.of(RuntimeCommands::removeListed);
        }
        List<String> paths = argv.stream().skip(2).toList();
        if (paths.isEmpty() || !paths.stream().allMatch(path -> path.startsWith("/"))) {
            return Optional.empty();
        }
        if (argv.get(0).equals("mkdir") && argv.get(1).equals("-p")) {
            return Optional.of(process -> {
                paths.forEach(process.files()::makeFolder);
                return 0;
            });
        }
        if (argv.get(0).equals("chmod") && argv.get(1).matches("[0-7]{3}")) {
            return Optional.of(process -> {
                paths.forEach(path -> process.files().setMode(path, Integer.parseInt(argv.get(1), 8)));
                return 0;
            });
        }
        return Optional.empty();
    }

    private static int empty(FakeFiles files, String folder) {
        files.list(folder).forEach(entry -> files.delete(folder + "/" + entry.path()));
        return 0;
    }

    private static int removeListed(FakeProcess process) throws IOException {
        for (String path : new String(process.stdin().readAllBytes(), UTF_8).split("\0", -1)) {
            process.files().delete(path);
        }
        return 0;
    }
}
