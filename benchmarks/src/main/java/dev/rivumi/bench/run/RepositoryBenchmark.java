package dev.rivumi.bench.run;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * Whole runs on a git repository of 10,000 files, beside the same run on one file and beside git itself.
 *
 * <p>Arguments: a folder that holds {@code sources/} and room for copies; and a file of those, to edit.
 */
public final class RepositoryBenchmark {
    private static final int FIRST_RUNS = 5;
    private static final String COMMIT_ALL = "git init -q && git add --all && git -c gc.auto=0 -c user.name=b"
            + " -c user.email=b@example.com commit -qm first";

    private final Rivumi rivumi;
    private final Path folder;
    private final String edited;

    RepositoryBenchmark(Rivumi rivumi, Path folder, String edited) {
        this.rivumi = rivumi;
        this.folder = folder;
        this.edited = edited;
    }

    public static void main(String[] args) throws Exception {
        try (Rivumi rivumi = EditRuns.host(args[1])) {
            RepositoryBenchmark benchmark = new RepositoryBenchmark(rivumi, Path.of(args[0]), args[1]);
            benchmark.warm();
            benchmark.first();
        }
    }

    private void warm() throws Exception {
        shell(folder, "mkdir plain && (cd sources && cp --parents \"$0\" ../plain) && cp -r plain one");
        shell(folder.resolve("one"), COMMIT_ALL);
        Path one = folder.resolve("one");
        Path large = unseenRepository("warm");
        List<Timings> timings = Timings.interleave(
                30,
                40,
                () -> editAndRun(large),
                () -> editAndRun(one),
                () -> shell(large, "exec git status --short"),
                () -> editAndRun(folder.resolve("plain")));
        Report.note("one file, in no repository", timings.get(3));
        Report.note("one file", timings.get(1));
        Report.note("git status", timings.get(2));
        Report.note("10,000 files, one edited since the last run", timings.get(0));
        double floor = timings.get(1).medianMillis() + timings.get(2).medianMillis();
        Report.value(
                "that, over one file plus git status", timings.get(0).medianMillis() / floor, "x", Target.atMost(2.5));
    }

    private void first() throws Exception {
        long[] ours = new long[FIRST_RUNS];
        long[] baseline = new long[FIRST_RUNS];
        for (int round = 0; round < FIRST_RUNS; round++) {
            String name = "first" + round;
            Path repository = unseenRepository(name);
            shell(folder, "cp -r " + name + " new" + round + " && rm -r new" + round + "/.git && sync");
            long start = System.nanoTime();
            EditRuns.run(rivumi, repository, edited, "true");
            ours[round] = System.nanoTime() - start;
            start = System.nanoTime();
            shell(folder.resolve("new" + round), "cp -r . ../copy" + round + " && git init -q && git add --all");
            baseline[round] = System.nanoTime() - start;
        }
        Report.time(
                "10,000 files, first run",
                Timings.ofNanos(ours),
                "git add --all + cp -r",
                Timings.ofNanos(baseline),
                Target.atMost(2));
    }

    /** Every file gets a line of its own, so that no cache has seen any. */
    Path unseenRepository(String name) throws Exception {
        shell(folder, "cp -r sources " + name);
        Path repository = folder.resolve(name);
        try (Stream<Path> files = Files.walk(repository)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Files.writeString(file, "// " + name + "\n", StandardOpenOption.APPEND);
            }
        }
        // Files as new as the index would be racy, for git and for Rivumi.
        shell(repository, "sleep 3 && " + COMMIT_ALL);
        return repository;
    }

    void editAndRun(Path project) throws IOException {
        Files.writeString(project.resolve(edited), "// by the caller\n", StandardOpenOption.APPEND);
        EditRuns.run(rivumi, project, edited, "true");
    }

    void shell(Path in, String script) throws IOException, InterruptedException {
        int status = new ProcessBuilder("sh", "-c", script, edited)
                .directory(in.toFile())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        if (status != 0) {
            throw new IllegalStateException("'" + script + "' exited with " + status);
        }
    }
}
