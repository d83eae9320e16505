package dev.rivumi.it.soak;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** What the hosts have left on the machine and in the store. Others use the machine too, so ids tell what is theirs. */
record Leftovers(long processes, long cgroups, long sandboxRecords, long contentHolds, long countedRuns) {
    static final Leftovers NONE = new Leftovers(0, 0, 0, 0, 0);

    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    static Leftovers now(SoakStorage storage, Set<String> sandboxes) throws SQLException {
        Predicate<String> namesASandbox =
                name -> ID.matcher(name).results().anyMatch(id -> sandboxes.contains(id.group()));
        return new Leftovers(
                ProcessHandle.allProcesses()
                        .filter(process -> namesASandbox.test(commandLine(process)))
                        .count(),
                count(new File("/sys/fs/cgroup"), namesASandbox),
                storage.number("SELECT count(*) FROM rivumi_sandboxes"),
                storage.number("SELECT count(*) FROM rivumi_holds"),
                storage.number("SELECT coalesce(sum(abs(queued) + abs(running)), 0) FROM rivumi_owners"));
    }

    static String commandLine(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline"), ISO_8859_1);
        } catch (IOException gone) {
            return "";
        }
    }

    /** Counts the entries below a folder, which may change meanwhile. */
    static long count(File folder, Predicate<String> counts) {
        File[] entries = Files.isSymbolicLink(folder.toPath()) ? null : folder.listFiles();
        long count = 0;
        for (File entry : entries == null ? new File[0] : entries) {
            count += (counts.test(entry.getName()) ? 1 : 0) + count(entry, counts);
        }
        return count;
    }
}
