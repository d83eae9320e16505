package dev.rivumi.agent.loop;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.model.Prompt.ToolResult;
import dev.rivumi.agent.model.Prompt.Turn;
import dev.rivumi.core.internal.Texts;
import java.util.ArrayList;
import java.util.List;

/** The turns that the model is shown. When they grow too long, old output goes first and then old turns. */
final class TurnHistory {
    /** About 80,000 tokens of code. A model with a smaller window says so, and {@link #halve} lowers this. */
    private static final int DEFAULT_MAX_CHARS = 280_000;

    private static final int KEPT_OF_OLD_OUTPUT = 200;

    private final List<Turn> turns = new ArrayList<>();
    private long maxChars = DEFAULT_MAX_CHARS;

    List<Turn> turns() {
        return List.copyOf(turns);
    }

    void add(Turn turn) {
        turns.add(turn);
        if (size() > maxChars) {
            // Far below the limit, because each change to old turns costs the provider's prompt cache.
            shrinkTo(maxChars / 2);
        }
    }

    /** Keeps half as much from now on, and returns whether that made it shorter. */
    boolean halve() {
        long before = size();
        maxChars = before / 2;
        shrinkTo(maxChars);
        return size() < before;
    }

    /** Drops the reasoning that is signed together with all before it, and returns whether there was any. */
    boolean unbind() {
        long before = size();
        turns.replaceAll(turn -> new Turn(turn.reply().unbound(), turn.results(), turn.note()));
        return size() < before;
    }

    private void shrinkTo(long target) {
        unbind();
        long size = size();
        for (int i = 0; i < turns.size() - 1 && size > target; i++) {
            Turn shorter = shortened(turns.get(i), KEPT_OF_OLD_OUTPUT);
            size -= size(turns.set(i, shorter)) - size(shorter);
        }
        while (turns.size() > 1 && size > target) {
            size -= size(turns.remove(0));
        }
        // The model has yet to see the newest turn, so it is cut only if it alone passes the limit.
        if (size > maxChars) {
            Turn newest = turns.get(0);
            int each = (int) (maxChars / (newest.results().size() + 1));
            turns.set(0, shortened(newest, Math.max(KEPT_OF_OLD_OUTPUT, each)));
        }
    }

    private long size() {
        return turns.stream().mapToLong(TurnHistory::size).sum();
    }

    private static long size(Turn turn) {
        return JsonValue.of(turn.reply().messages()).toBytes().length
                + turn.results().stream()
                        .mapToLong(result -> result.text().length())
                        .sum()
                + turn.note().length();
    }

    private static Turn shortened(Turn turn, int maxChars) {
        List<ToolResult> results = turn.results().stream()
                .map(result -> new ToolResult(result.callId(), shortened(result.text(), maxChars), result.failed()))
                .toList();
        return new Turn(turn.reply(), results, shortened(turn.note(), maxChars));
    }

    private static String shortened(String text, int maxChars) {
        String shorter = Texts.shorten(text, maxChars) + "\n[The rest was dropped to save space.]";
        return shorter.length() < text.length() ? shorter : text;
    }
}
