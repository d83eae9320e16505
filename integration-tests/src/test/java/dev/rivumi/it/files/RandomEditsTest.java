package dev.rivumi.it.files;

import static dev.rivumi.it.files.RepositoryRuns.COMMIT_ALL;
import static dev.rivumi.it.files.RepositoryRuns.MANY_FILES;
import static dev.rivumi.it.files.RepositoryRuns.assertEnded;
import static dev.rivumi.it.files.RepositoryRuns.shell;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** After random edits, real git finds one tree in the agent's sandbox, in the check's, and wherever the patch goes. */
class RandomEditsTest {
    private static final String TREE = "git add --all; git write-tree";
    private static final List<String> NAMES = List.of("a", "A", "b c", "d.txt", "e");
    private static final List<String> CONTENTS =
            List.of("", "one\\n", "two\\n", "a\\r\\nb", "caf\\351\\n", "\\0\\1\\2", "\\377\\376x\\0", "1\\n2\\n3\\n");

    @AutoClose
    private static final Rivumi RIVUMI =
            RepositoryRuns.host(Environment.builder().allowCheck("sh", "-ec", TREE));

    static IntStream seeds() {
        return IntStream.range(0, 24);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void gitApplyGivesTheSandboxsTree(int seed, @TempDir Path temp) throws Exception {
        Random random = new Random(seed);
        Path project = Files.createDirectory(temp.resolve("project"));
        shell(
                project,
                edits(random, 30) + (seed % 3 == 0 ? "" : MANY_FILES) + COMMIT_ALL
                        + "; git clean -fdq; cp -a . ../copy");

        RunResult result = RIVUMI.run(RIVUMI.request(edits(random, 25) + TREE)
                .directory(project)
                .allow("**")
                .check("sh", "-ec", TREE)
                .build());
        Files.writeString(temp.resolve("patch"), result.patch());
        result.changes().applyTo(temp.resolve("copy"));

        assertEnded(result, RunReason.VERIFIED);
        assertThat(result.checks().get(0).output().strip()).isEqualTo(result.answer());
        assertThat(shell(project, "git apply --index --whitespace=nowarn ../patch; git write-tree"))
                .isEqualTo(result.answer());
        assertThat(shell(temp.resolve("copy"), TREE)).isEqualTo(result.answer());
    }

    /** An edit that does not fit what is there, such as a write to a folder, fails and is passed over. */
    private static String edits(Random random, int count) {
        return Stream.generate(() -> "(" + edit(random) + ") 2>/dev/null || true\n")
                .limit(count)
                .collect(Collectors.joining());
    }

    private static String edit(Random random) {
        String path = path(random);
        String other = path(random);
        String content = "printf '" + CONTENTS.get(random.nextInt(CONTENTS.size())) + "'";
        String room = "mkdir -p \"$(dirname " + path + ")\"; ";
        return switch (random.nextInt(9)) {
            case 0 -> "rm -r " + path;
            case 1 -> "chmod u+x " + path;
            case 2 -> room + "mv -T " + other + " " + path;
            case 3 -> "mv -T " + path + " swap && { mv -T " + other + " " + path + "; mv -T swap " + other + "; }";
            case 4 -> room + "ln -sfT nowhere/target " + path;
            case 5 -> content + " >>" + path;
            default -> room + "rm -rf " + path + "; " + content + " >" + path;
        };
    }

    private static String path(Random random) {
        return random.ints(1 + random.nextInt(3), 0, NAMES.size())
                .mapToObj(NAMES::get)
                .collect(Collectors.joining("/", "'", "'"));
    }
}
