package dev.rivumi.testkit.model;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A reply resolved against one request, before it is put into the words of an API. */
final class ResolvedReply {
    private static final int CHARACTERS_PER_TOKEN = 4;
    private static final int CODE_POINTS_PER_DELTA = 16;

    record Call(String id, String name, String arguments) {}

    record Usage(long input, long output) {}

    final ModelRequest request;
    final String model;
    final long serial;
    final long created = Instant.now().getEpochSecond();
    final List<Call> calls = new ArrayList<>();
    final List<Map.Entry<String, String>> headers = new ArrayList<>();
    int status = 200;
    String text = "";
    boolean reportsUsage = true;
    boolean capped;
    boolean refused;

    @Nullable
    Usage usage;

    @Nullable
    Fault fault;

    ResolvedReply(ModelRequest request, long serial) {
        this.request = request;
        this.model = request.model();
        this.serial = serial;
    }

    boolean hasText() {
        return !text.isEmpty() || calls.isEmpty();
    }

    Usage usage() {
        if (usage != null) {
            return usage;
        }
        long said = text.length()
                + calls.stream().mapToLong(call -> call.arguments().length()).sum();
        return new Usage(1 + request.body().length() / CHARACTERS_PER_TOKEN, 1 + said / CHARACTERS_PER_TOKEN);
    }

    /** Cuts text as a stream delivers it, never inside a character. */
    static List<String> deltas(String text) {
        int[] codePoints = text.codePoints().toArray();
        List<String> deltas = new ArrayList<>();
        for (int at = 0; at < codePoints.length; at += CODE_POINTS_PER_DELTA) {
            deltas.add(new String(codePoints, at, Math.min(CODE_POINTS_PER_DELTA, codePoints.length - at)));
        }
        return deltas;
    }
}
