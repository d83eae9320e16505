package dev.rivumi.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.run.SubmitOptions;
import java.security.MessageDigest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The digests of the bearer keys, and whose they are. Immutable. */
final class BearerKeys {
    static final BearerKeys NONE = new BearerKeys(List.of());

    private static final String SCHEME = "Bearer ";

    private record Entry(String owner, Digest digest) {}

    private final List<Entry> entries;

    private BearerKeys(List<Entry> entries) {
        this.entries = entries;
    }

    BearerKeys with(String owner, String key) {
        String checkedOwner = SubmitOptions.defaults().withOwner(owner).owner();
        String bare = key.strip();
        if (bare.isEmpty() || bare.chars().anyMatch(c -> c < ' ' || c == 0x7F)) {
            throw new IllegalArgumentException("A key must be one line of text that is not blank.");
        }
        byte[] bytes = bare.getBytes(UTF_8);
        if (ownerOf(bytes).isPresent()) {
            throw new IllegalArgumentException("The key of " + owner + " was already added. Give each key once.");
        }
        return new BearerKeys(Stream.concat(entries.stream(), Stream.of(new Entry(checkedOwner, Digest.of(bytes))))
                .toList());
    }

    long ownerCount() {
        return entries.stream().map(Entry::owner).distinct().count();
    }

    /** Returns the owner that the values of the Authorization header prove, or refuses. */
    String authenticate(List<String> authorization) {
        return Optional.of(authorization)
                .filter(values -> values.size() == 1)
                .map(values -> values.get(0))
                .filter(value -> value.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                // Jetty gives a header's bytes as Latin-1.
                .flatMap(value ->
                        ownerOf(value.substring(SCHEME.length()).strip().getBytes(ISO_8859_1)))
                .orElseThrow(() -> ApiError.UNAUTHORIZED.because(
                        "The key is missing or wrong. Send the header 'Authorization: Bearer KEY'."));
    }

    /** Compares digests of one length, and all of them, so the time taken tells nothing of any key. */
    private Optional<String> ownerOf(byte[] key) {
        byte[] presented = Digest.of(key).bytes();
        String owner = null;
        for (Entry entry : entries) {
            owner = MessageDigest.isEqual(presented, entry.digest().bytes()) ? entry.owner() : owner;
        }
        return Optional.ofNullable(owner);
    }
}
