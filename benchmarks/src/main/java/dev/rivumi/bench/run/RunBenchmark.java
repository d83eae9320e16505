package dev.rivumi.bench.run;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A whole run, from loading a folder to the result, with an agent that appends one line to one file.
 *
 * <p>Arguments: {@code small} or {@code large}; a folder that holds {@code small/} (2,000 files), {@code large/} (ten
 * copies of that) and room for the baseline's copies; and the file to edit, which is in both trees.
 */
public final class RunBenchmark {
    private final Rivumi rivumi;
    private final Path folder;
    private final String edited;

    private RunBenchmark(Rivumi rivumi, Path folder, String edited) {
        this.rivumi = rivumi;
        this.folder = folder;
        this.edited = edited;
    }

    public static void main(String[] args) throws Exception {
        long started = System.nanoTime();
        try (Rivumi rivumi = EditRuns.host(args[2])) {
            RunBenchmark benchmark = new RunBenchmark(rivumi, Path.of(args[1]), args[2]);
            if (args[0].equals("small")) {
                benchmark.small(started);
            } else {
                benchmark.large();
            }
        }
    }

    private void small(long started) throws Exception {
        Report.note("start-up of an instance, cold JVM", Timings.ofNanos(System.nanoTime() - started));
        Report.millis(
                "2,000 files, first run of a JVM", Timings.measure(0, 1, () -> run("small")), Target.atMost(3000));
        List<Timings> timings = Timings.interleave(5, 15, () -> run("small"), this::copyTwiceAndDiff);
        Report.time("2,000 files", timings.get(0), "cp twice + git diff", timings.get(1), Target.atMost(3));
        Report.millis(
                "2,000 files, with git diff --check",
                Timings.measure(1, 5, () -> run("small", "git", "diff", "--check")),
                Target.atMost(3000));
    }

    private void large() throws Exception {
        Timings small = Timings.measure(10, 9, () -> run("small"));
        Report.time("20,000 files", Timings.measure(1, 5, () -> run("large")), "2,000 files", small, Target.atMost(12));
    }

    /** Even a check that does nothing makes the run stage a second sandbox, as the baseline makes a second copy. */
    private void run(String tree) {
        run(tree, "true");
    }

    private void run(String tree, String... check) {
        EditRuns.run(rivumi, folder.resolve(tree), edited, check);
    }

    /** The copies are left for the script to remove, so their removal is not counted against the baseline. */
    private void copyTwiceAndDiff() throws IOException, InterruptedException {
        String script =
                "cp -r ../small a && cp -r ../small b && (cd b && " + EditRuns.EDIT + ") && git diff --no-index a b";
        int status = new ProcessBuilder("sh", "-c", script, edited)
                .directory(Files.createTempDirectory(folder, "baseline").toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
        if (status != 1) {
            throw new IllegalStateException("git found no difference: exit " + status);
        }
    }
}
