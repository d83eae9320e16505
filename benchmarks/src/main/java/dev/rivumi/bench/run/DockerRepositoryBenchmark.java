package dev.rivumi.bench.run;

import dev.rivumi.bench.Report;
import dev.rivumi.bench.Target;
import dev.rivumi.bench.Timings;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * Warm runs on a git repository of 10,000 files in Docker, beside two containers that only unpack those files.
 *
 * <p>Arguments: those of {@link RepositoryBenchmark}, then the docker command, the image and the number of rounds. Both
 * sides find the engine in {@code DOCKER_HOST}.
 */
public final class DockerRepositoryBenchmark {
    private DockerRepositoryBenchmark() {}

    public static void main(String[] args) throws Exception {
        String edited = args[1];
        String image = args[3];
        int rounds = Integer.parseInt(args[4]);
        // The baseline is spared the .git that a run's sandboxes get, and unpacks into memory as they do.
        String unpack = "tar -cf - --exclude=./.git . | '%s' run --rm -i --network none --tmpfs /w '%s' tar -xf - -C /w"
                .formatted(args[2], image);
        try (Rivumi rivumi = EditRuns.host(Rivumi.builder().backend("docker", Map.of("image", image)), edited)) {
            RepositoryBenchmark runs = new RepositoryBenchmark(rivumi, Path.of(args[0]), edited);
            Path repository = runs.unseenRepository("warm");
            List<Timings> timings = Timings.interleave(
                    Math.min(rounds, 5),
                    rounds,
                    () -> runs.editAndRun(repository),
                    () -> runs.shell(repository, unpack + " && " + unpack));
            Report.time(
                    "10,000 files, one edited since the last run",
                    timings.get(0),
                    "tar | docker run --rm, twice",
                    timings.get(1),
                    Target.atMost(1.5));
        }
    }
}
