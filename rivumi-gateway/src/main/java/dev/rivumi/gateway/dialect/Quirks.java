package dev.rivumi.gateway.dialect;

import java.util.HashSet;
import java.util.Set;

/**
 * What one server needs of the requests for one model in one dialect.
 *
 * @param capField the field in which it takes the output cap
 * @param largestCap the largest cap that it takes
 * @param window the most that it lets a prompt and its cap add up to
 * @param unknownFields the optional fields that it refuses
 */
public record Quirks(String capField, long largestCap, long window, Set<String> unknownFields) {
    /** Returns what is assumed until the server says otherwise. */
    public static Quirks assumed(Dialect dialect, Provider provider) {
        return new Quirks(dialect.capFieldAt(provider), Long.MAX_VALUE, Long.MAX_VALUE, Set.of());
    }

    Quirks withCapField(String field) {
        return new Quirks(field, largestCap, window, unknownFields);
    }

    Quirks withLargestCap(long tokens) {
        return new Quirks(capField, tokens, window, unknownFields);
    }

    Quirks withWindow(long tokens) {
        return new Quirks(capField, largestCap, tokens, unknownFields);
    }

    Quirks withUnknownField(String field) {
        Set<String> fields = new HashSet<>(unknownFields);
        fields.add(field);
        return new Quirks(capField, largestCap, window, Set.copyOf(fields));
    }
}
