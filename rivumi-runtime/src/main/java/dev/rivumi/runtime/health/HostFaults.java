package dev.rivumi.runtime.health;

import dev.rivumi.runtime.sql.DatabaseException;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds a fault of the host behind an exception that a backend or an agent has passed on as its own. */
public final class HostFaults {
    private static final int MAX_CAUSES = 20;

    /** Java gives the system's errors no types of their own. */
    private static final List<String> EXHAUSTED = List.of(
            "No space left on device",
            "Disk quota exceeded",
            "Too many open files",
            "Cannot allocate memory",
            "Resource temporarily unavailable");

    private HostFaults() {}

    public static Optional<Throwable> behind(Throwable thrown) {
        return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .filter(HostFaults::isOfTheHost)
                .findFirst();
    }

    private static boolean isOfTheHost(Throwable cause) {
        return cause instanceof OutOfMemoryError
                || cause instanceof DatabaseException
                || (cause instanceof IOException
                        && EXHAUSTED.stream().anyMatch(String.valueOf(cause.getMessage())::contains));
    }
}
