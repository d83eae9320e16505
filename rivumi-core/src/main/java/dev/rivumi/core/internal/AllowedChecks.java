package dev.rivumi.core.internal;

import dev.rivumi.request.CheckTemplate;
import java.util.List;
import java.util.stream.Stream;

/** The checks that requests may name in one environment: exact commands, and commands with a parameter. */
public record AllowedChecks(List<List<String>> exact, List<CheckTemplate> templates) {
    public static final AllowedChecks NONE = new AllowedChecks(List.of(), List.of());
    public static final AllowedChecks DEFAULT = new AllowedChecks(
            List.of(
                    List.of("git", "diff", "--check"),
                    List.of("python3", "-m", "pytest", "-q"),
                    List.of("python3", "-m", "compileall", "-q", "."),
                    List.of("python3", "-m", "unittest", "discover")),
            List.of());

    public AllowedChecks {
        if (exact.stream().anyMatch(List::isEmpty)) {
            throw new IllegalArgumentException("A check needs a program.");
        }
        exact = exact.stream().map(List::copyOf).distinct().toList();
        templates = List.copyOf(templates).stream().distinct().toList();
    }

    public AllowedChecks and(List<String> argv) {
        return and(new AllowedChecks(List.of(argv), List.of()));
    }

    public AllowedChecks and(CheckTemplate template) {
        return and(new AllowedChecks(List.of(), List.of(template)));
    }

    public AllowedChecks and(AllowedChecks more) {
        return new AllowedChecks(
                Stream.concat(exact.stream(), more.exact.stream()).toList(),
                Stream.concat(templates.stream(), more.templates.stream()).toList());
    }
}
