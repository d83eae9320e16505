package dev.rivumi.git.load;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;

import dev.rivumi.core.tree.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Adds up files or bytes by folder, to tell the caller where the bulk is. */
final class FolderSizes {
    private static final int NAMED = 5;
    private static final double MOST_OF_ITS_PARENT = 0.8;

    private record Size(String folder, long amount) {}

    private final Map<String, Long> directlyIn = new HashMap<>();
    private long total;

    void add(String folder, long amount) {
        if (amount > 0) {
            directlyIn.merge(folder, amount, Long::sum);
            total += amount;
        }
    }

    long total() {
        return total;
    }

    /** Returns a sentence with a space before it, or nothing if all lies in the root. */
    String describeLargest(String unit) {
        Map<String, Long> below = new HashMap<>();
        directlyIn.forEach((folder, amount) -> {
            for (String at = folder; !at.isEmpty(); at = Entry.parentOf(at)) {
                below.merge(at, amount, Long::sum);
            }
        });
        String named = largestIn("", below).stream()
                .map(size -> narrowed(size, below))
                .map(size -> quote(size.folder()) + " (" + number(size.amount()) + " " + unit + ")")
                .collect(Collectors.joining(", "));
        return named.isEmpty() ? "" : " The largest folders are " + named + ".";
    }

    /** Goes down while one subfolder holds nearly all, because {@code web/node_modules} says more than {@code web}. */
    private static Size narrowed(Size size, Map<String, Long> below) {
        Optional<Size> largest = largestIn(size.folder(), below).stream().findFirst();
        return largest.filter(child -> child.amount() >= size.amount() * MOST_OF_ITS_PARENT)
                .map(child -> narrowed(child, below))
                .orElse(size);
    }

    private static List<Size> largestIn(String parent, Map<String, Long> below) {
        List<Size> children = new ArrayList<>();
        below.forEach((folder, amount) -> {
            if (Entry.parentOf(folder).equals(parent)) {
                children.add(new Size(folder, amount));
            }
        });
        children.sort(Comparator.comparingLong(Size::amount).reversed().thenComparing(Size::folder));
        return children.subList(0, Math.min(NAMED, children.size()));
    }
}
