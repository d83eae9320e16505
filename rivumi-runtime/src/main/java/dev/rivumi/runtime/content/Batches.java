package dev.rivumi.runtime.content;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Cuts work into statements and transactions so short that they hold up no other, such as a lease's renewal. */
public final class Batches {
    /** What one transaction may move. */
    static final int BYTES = 4 << 20;

    /** How many blobs one statement may name. */
    static final int ROWS = 1_024;

    private Batches() {}

    public static <T> List<List<T>> ofSize(int size, List<T> items) {
        return split(items, item -> 1, size);
    }

    /** Returns the work of each transaction. An item that costs more than {@link #BYTES} is alone in its own. */
    static <T> List<List<T>> ofCost(ToLongFunction<T> cost, List<T> items) {
        return split(items, cost, BYTES);
    }

    /** Returns the work of storing or deleting a blob, as bytes. A page or an index also has its children counted. */
    static long cost(int level, long size) {
        long row = BYTES / ROWS;
        return level == BlobAddress.FILE ? size + row : 16 * (size + row);
    }

    private static <T> List<List<T>> split(List<T> items, ToLongFunction<T> cost, long most) {
        List<List<T>> batches = new ArrayList<>();
        int start = 0;
        long sum = 0;
        for (int end = 0; end < items.size(); end++) {
            long next = cost.applyAsLong(items.get(end));
            if (end > start && sum + next > most) {
                batches.add(items.subList(start, end));
                start = end;
                sum = 0;
            }
            sum += next;
        }
        if (start < items.size()) {
            batches.add(items.subList(start, items.size()));
        }
        return batches;
    }
}
