package dev.rivumi.it.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

class SoakTest {
    private static final int RUNS_PER_ROUND = 2_500;

    /** It holds the hosts' logs. */
    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    /** Under root, sandboxes run as another user, who must get through to bubblewrap and the backend's state folder. */
    @BeforeEach
    void letOthersIn() throws IOException {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    @Test
    void aShortSeededSoakLeavesNothingBehind() throws Exception {
        try (Soak soak = new Soak(SoakStorage.ofOneHost(folder), folder, new Random(1))) {
            soak.run(100, List.of());
        }
    }

    @Test
    @Tag("soak")
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void tenThousandRunsOnThreeTroubledHostsLoseNothingAndLeaveNothingBehind() throws Exception {
        int runs = Integer.getInteger("soak.runs", 10_000);
        long seed = Long.getLong("soak.seed", System.nanoTime());
        System.out.println("seed " + seed + ", logs in " + folder);
        Random random = new Random(seed);
        List<Trouble> troubles = new ArrayList<>();
        for (int left = runs; left > 0; left -= RUNS_PER_ROUND) {
            troubles.addAll(List.of(Trouble.values()));
        }
        Collections.shuffle(troubles, random);

        try (Soak soak = new Soak(SoakStorage.ofThreeHosts(), folder, random)) {
            soak.run(runs, troubles);
        }
    }
}
