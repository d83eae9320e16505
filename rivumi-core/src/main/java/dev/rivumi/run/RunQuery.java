package dev.rivumi.run;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which runs to list. A run must meet every condition. Immutable. */
public final class RunQuery {
    private static final int MAX_LIMIT = 1_000;
    private static final RunQuery ALL = new RunQuery(null, null, Map.of(), 50, null);

    private final @Nullable String owner;
    private final @Nullable RunStatus status;
    private final Map<String, String> labels;
    private final int limit;
    private final @Nullable String cursor;

    private RunQuery(
            @Nullable String owner,
            @Nullable RunStatus status,
            Map<String, String> labels,
            int limit,
            @Nullable String cursor) {
        this.owner = owner;
        this.status = status;
        this.labels = Map.copyOf(labels);
        this.limit = limit;
        this.cursor = cursor;
    }

    /** Returns the query for every run, 50 to a page. */
    public static RunQuery all() {
        return ALL;
    }

    /** Returns this query for one owner's runs. */
    public RunQuery withOwner(String owner) {
        return new RunQuery(Objects.requireNonNull(owner, "owner"), status, labels, limit, cursor);
    }

    /** Returns this query for runs in one status. */
    public RunQuery withStatus(RunStatus status) {
        return new RunQuery(owner, Objects.requireNonNull(status, "status"), labels, limit, cursor);
    }

    /** Returns this query for runs that also have the label. */
    public RunQuery withLabel(String name, String value) {
        Map<String, String> more = new HashMap<>(labels);
        more.put(name, value);
        return new RunQuery(owner, status, more, limit, cursor);
    }

    /**
     * Returns this query with another page size.
     *
     * @throws IllegalArgumentException unless it is from 1 to 1,000
     */
    public RunQuery withLimit(int limit) {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("A page holds from 1 to " + MAX_LIMIT + " runs, not " + limit + ".");
        }
        return new RunQuery(owner, status, labels, limit, cursor);
    }

    /** Returns this query for the page that a {@link RunPage#nextCursor()} leads to. */
    public RunQuery withCursor(String cursor) {
        return new RunQuery(owner, status, labels, limit, Objects.requireNonNull(cursor, "cursor"));
    }

    /** Returns the owner asked for. */
    public Optional<String> owner() {
        return Optional.ofNullable(owner);
    }

    /** Returns the status asked for. */
    public Optional<RunStatus> status() {
        return Optional.ofNullable(status);
    }

    /** Returns the labels asked for. */
    public Map<String, String> labels() {
        return labels;
    }

    /** Returns the most runs on a page. */
    public int limit() {
        return limit;
    }

    /** Returns where the page starts, unless it is the first. */
    public Optional<String> cursor() {
        return Optional.ofNullable(cursor);
    }
}
