package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** How long a check of the baseline may be silent once something waits for it. */
final class BaselineSilence {
    /** Before the agent starts, nothing tells how long the checks need. */
    static final Duration BEFORE_THE_AGENT = Duration.ofSeconds(60);

    private static final Duration LEAST = Duration.ofSeconds(20);

    /** A build file can cut the checks down to one quick test, and only the baseline would show that. */
    private static final Duration LEAST_AFTER_A_BUILD_CHANGE = Duration.ofMinutes(10);

    private BaselineSilence() {}

    static Duration after(PatchScope patch, TreeEvidence patched) {
        Duration least = patch.changesBuild() && patched.exitedZero() ? LEAST_AFTER_A_BUILD_CHANGE : LEAST;
        return Collections.max(List.of(least, patched.duration().multipliedBy(2)));
    }
}
