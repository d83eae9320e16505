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
public record ProviderQuirks(String capField, long largestCap, long window, Set<String> unknownFields) {
    /** Returns what is assumed until the server says otherwise. */
    public static ProviderQuirks assumed(ApiDialect dialect, ProviderProfile provider) {
        return new ProviderQuirks(dialect.capFieldAt(provider), Long.MAX_VALUE, Long.MAX_VALUE, Set.of());
    }

    ProviderQuirks withCapField(String field) {
        return new ProviderQuirks(field, largestCap, window, unknownFields);
    }

    ProviderQuirks withLargestCap(long tokens) {
        return new ProviderQuirks(capField, tokens, window, unknownFields);
    }

    ProviderQuirks withWindow(long tokens) {
        return new ProviderQuirks(capField, largestCap, tokens, unknownFields);
    }

    ProviderQuirks withUnknownField(String field) {
        Set<String> fields = new HashSet<>(unknownFields);
        fields.add(field);
        return new ProviderQuirks(capField, largestCap, window, Set.copyOf(fields));
    }
}
