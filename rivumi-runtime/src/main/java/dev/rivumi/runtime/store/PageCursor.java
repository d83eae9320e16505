package dev.rivumi.runtime.store;

import dev.rivumi.run.RunResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The last run of a page. It is not given by its number, which would tell an owner how many runs the others submit.
 *
 * @param createdAt stands in for the run once retention has deleted it
 */
record PageCursor(long createdAt, String runId) {
    private static final Pattern FORM = Pattern.compile("([0-9]{1,18})\\.([\\w-]{1,255})");

    static PageCursor after(RunResult run) {
        return new PageCursor(run.submittedAt().orElseThrow().toEpochMilli(), run.runId());
    }

    static PageCursor parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("That is not a cursor. Pass the nextCursor of the page before.");
        }
        return new PageCursor(Long.parseLong(parts.group(1)), parts.group(2));
    }

    String text() {
        return createdAt + "." + runId;
    }
}
