package dev.rivumi.bench.local;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.sandbox.SandboxProviders;
import dev.rivumi.sandbox.SandboxSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * Moving a tree from the heap into a sandbox, and walking and reading it back, beside {@code tar | tar} from memory to
 * memory. Every round writes into a new folder, and clearing up is not timed.
 */
public final class FilesBenchmark {
    private static final int WARM_UPS = 5;

    private final List<SandboxFile> tree = new ArrayList<>();
    private final Path scratch = Files.createTempDirectory(Path.of("/dev/shm"), "rivumi-bench");
    private final AtomicInteger copies = new AtomicInteger();
    private final long totalBytes;

    private FilesBenchmark(int files, int bytesEach) throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < files; i++) {
            byte[] content = new byte[bytesEach];
            random.nextBytes(content);
            String folder = "src/module" + i / 200 + "/package" + i / 10;
            tree.add(SandboxFile.of(folder + "/File" + i + ".java", content));
            Files.write(
                    Files.createDirectories(scratch.resolve("tree/" + folder)).resolve("File" + i + ".java"), content);
        }
        totalBytes = (long) files * bytesEach;
    }

    public static void main(String[] arguments) throws Exception {
        try (SandboxProvider provider = SandboxProviders.load("local")) {
            new FilesBenchmark(2000, 10_000).compare(provider, "2,000 files of 10 kB", 1, 20, 0.5);
            new FilesBenchmark(8, 8 << 20).compare(provider, "8 files of 8 MiB", 1, 10, 1);
            new FilesBenchmark(400, 10_000).compare(provider, "400 files, 50 sandboxes at once", Rounds.CROWD, 5, 0.5);
        }
    }

    private void compare(SandboxProvider provider, String subject, int atOnce, int rounds, double leastSpeedOut)
            throws Exception {
        List<List<Timings>> measured = new ArrayList<>();
        try {
            for (int round = -WARM_UPS; round < rounds; round++) {
                List<Timings> timings = round(provider, atOnce);
                if (round >= 0) {
                    measured.add(timings);
                }
            }
        } finally {
            Rounds.spawn("rm", "-r", scratch.toString());
        }
        Timings tar = merge(measured, 2);
        Report.speed("In: " + subject, merge(measured, 0), "tar | tar", tar, Target.atLeast(0.5));
        Report.speed("Out: " + subject, merge(measured, 1), "tar | tar", tar, Target.atLeast(leastSpeedOut));
    }

    private List<Timings> round(SandboxProvider provider, int atOnce) throws Exception {
        List<Sandbox> sandboxes = Stream.generate(
                        () -> provider.create(SandboxSpec.builder().build()))
                .limit(atOnce)
                .toList();
        Queue<Sandbox> empty = new ConcurrentLinkedQueue<>(sandboxes);
        Queue<Sandbox> full = new ConcurrentLinkedQueue<>(sandboxes);
        Timings.Task[] tasks = {() -> empty.remove().write(tree), () -> readBack(full.remove()), this::copyWithTar};
        try {
            return atOnce == 1 ? Timings.interleave(0, 1, tasks) : Rounds.crowded(0, 1, tasks);
        } finally {
            sandboxes.forEach(Sandbox::close);
            Rounds.spawn("sh", "-c", "rm -rf \"$0\"/copy*", scratch.toString());
        }
    }

    private void readBack(Sandbox sandbox) {
        List<String> files = sandbox.walk(Sandbox.WORKSPACE, folder -> true, Integer.MAX_VALUE).stream()
                .filter(entry -> entry.type() == FileInfo.Type.FILE)
                .map(FileInfo::path)
                .toList();
        AtomicLong read = new AtomicLong();
        sandbox.read(files, Integer.MAX_VALUE, (path, bytes) -> read.addAndGet(bytes.length));
        if (read.get() != totalBytes) {
            throw new IllegalStateException("Read " + read + " bytes of " + totalBytes + ".");
        }
    }

    private void copyWithTar() throws IOException, InterruptedException {
        Path copy = Files.createDirectory(scratch.resolve("copy" + copies.incrementAndGet()));
        Rounds.spawn("sh", "-c", "tar -C \"$0\" -c . | tar -C \"$1\" -x", scratch + "/tree", copy.toString());
    }

    private static Timings merge(List<List<Timings>> rounds, int task) {
        return Timings.merge(rounds.stream().map(round -> round.get(task)).toList());
    }
}
