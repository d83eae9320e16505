package dev.rivumi.runtime.verdict;

import dev.rivumi.run.UntrustedText;
import java.util.List;
import java.util.Optional;

/** Tells a command that could not start from one that failed. It reads untrusted output, so it only words a message. */
public final class MissingPrograms {
    public static final int NOT_FOUND = 127;

    private static final String REMEDY =
            " Install it on the host under /usr, mount its folder in the environment, or use an image that has it.";

    private MissingPrograms() {}

    public static Optional<String> explain(List<String> argv, int exitCode, String output) {
        if (exitCode == NOT_FOUND && !argv.isEmpty()) {
            return Optional.of("The program '" + UntrustedText.line(argv.get(0))
                    + "', or one that it starts, is not in the sandbox." + REMEDY);
        }
        if (argv.size() > 2
                && argv.get(1).equals("-m")
                && output.strip().endsWith(": No module named " + argv.get(2))) {
            return Optional.of("The Python module '" + argv.get(2) + "' is not in the sandbox." + REMEDY
                    + " On Debian and Ubuntu the package is usually python3-" + argv.get(2) + ".");
        }
        return Optional.empty();
    }
}
