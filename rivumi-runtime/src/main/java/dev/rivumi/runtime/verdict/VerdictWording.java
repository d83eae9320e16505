package dev.rivumi.runtime.verdict;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.run.UntrustedText;
import dev.rivumi.runtime.evidence.CheckEvidence;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Pieces of the verdict's messages. */
public final class VerdictWording {
    private static final int MAX_NAMED = 3;
    private static final int MAX_NAME_CHARACTERS = 200;

    private VerdictWording() {}

    static String subject(CheckEvidence check) {
        return "The check '" + check.name() + "'";
    }

    /** Returns the words and then the first few names, or nothing if there are no names. */
    static Optional<String> listing(String words, List<?> names) {
        return names.isEmpty() ? Optional.empty() : Optional.of(words + " " + some(names));
    }

    public static String some(List<?> names) {
        String first = names.stream()
                .limit(MAX_NAMED)
                .map(name -> "'" + UntrustedText.line(name.toString(), MAX_NAME_CHARACTERS) + "'")
                .collect(Collectors.joining(", "));
        return names.size() > MAX_NAMED ? first + " and " + Texts.number(names.size() - MAX_NAMED) + " more" : first;
    }
}
