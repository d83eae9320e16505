package dev.rivumi.runtime.evidence;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the checks showed on one tree, in one sandbox. Those after a check that ran out of time or memory are absent. */
public record TreeEvidence(List<CheckEvidence> checks) {
    public static final TreeEvidence NONE = new TreeEvidence(List.of());

    public Optional<CheckEvidence> find(List<String> argv) {
        return checks.stream().filter(check -> check.argv().equals(argv)).findFirst();
    }

    public boolean failed() {
        return checks.stream().anyMatch(CheckEvidence::failed);
    }

    public boolean exitedZero() {
        return checks.stream().allMatch(CheckEvidence::exitedZero);
    }

    public boolean wasCutShort() {
        return checks.stream().anyMatch(CheckEvidence::wasCutShort);
    }

    public Duration duration() {
        return checks.stream().map(CheckEvidence::duration).reduce(Duration.ZERO, Duration::plus);
    }

    public Set<String> testFiles() {
        return checks.stream()
                .flatMap(check -> check.report().testFiles().stream())
                .collect(Collectors.toSet());
    }
}
