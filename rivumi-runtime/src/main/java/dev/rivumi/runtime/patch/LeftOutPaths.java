package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What of the agent's is not in the patch. It names single files while they are few, and beyond that their folders. */
final class LeftOutPaths {
    private static final int MAX_DROPPED_FILES = 1_000;
    private static final int MAX_DROPPED_FOLDERS = 1_000;
    private static final int MAX_NAMES_IN_A_WARNING = 20;
    private static final String ROOT = "./";

    /** Why something was left out. */
    enum Cause {
        NOT_ALLOWED(true, "being outside allowedPaths"),
        IGNORED(true, "being ignored by the request's .gitignore"),
        NOT_TEXT(true, "not being text, which this host's policy requires"),
        JUNK(true, ""),
        SETUP_OUTPUT(false, "being changes to the set-up's output"),
        EMPTY_FOLDER(false, "being empty folders, which git cannot hold"),
        READ_ONLY(false, "being changes in a read-only run");

        /** Whether it concerns new files, which are what {@code droppedFiles} lists. */
        private final boolean dropsNewFiles;

        private final String wording;

        Cause(boolean dropsNewFiles, String wording) {
            this.dropsNewFiles = dropsNewFiles;
            this.wording = wording;
        }
    }

    private final SortedSet<String> dropped = new TreeSet<>();
    private final Map<Cause, SortedSet<String>> byCause = new EnumMap<>(Cause.class);

    /** @param name a path, with a final slash if it stands for a whole folder */
    void add(String name, Cause cause) {
        if (cause != Cause.JUNK) {
            byCause.computeIfAbsent(cause, unused -> new TreeSet<>()).add(name);
        }
        if (cause.dropsNewFiles) {
            String listed = hasRoomForFiles() || name.endsWith("/") ? name : folderAbove(name);
            // A dropped name has passed no rule, and is on its way to JSON and terminals.
            dropped.add(
                    dropped.size() >= MAX_DROPPED_FILES + MAX_DROPPED_FOLDERS
                            ? ROOT
                            : Texts.escape(Texts.shorten(listed, PathRules.MAX_PATH_BYTES), false));
        }
    }

    boolean hasRoomForFiles() {
        return dropped.size() < MAX_DROPPED_FILES;
    }

    List<String> droppedFiles() {
        return List.copyOf(dropped);
    }

    List<String> warnings() {
        return byCause.entrySet().stream()
                .map(names ->
                        "Left out of the patch for " + names.getKey().wording + ": " + list(names.getValue()) + ".")
                .toList();
    }

    /** Replaces the deepest names by their folders until few enough are left, or all are at the top. */
    private static String list(SortedSet<String> all) {
        SortedSet<String> names = all;
        for (long depth = all.stream().mapToLong(LeftOutPaths::depth).max().orElseThrow();
                depth > 0 && names.size() > MAX_NAMES_IN_A_WARNING;
                depth--) {
            long deepest = depth;
            names = names.stream()
                    .map(name -> depth(name) == deepest ? folderAbove(name) : name)
                    .collect(Collectors.toCollection(TreeSet::new));
        }
        int more = names.size() - MAX_NAMES_IN_A_WARNING;
        return names.stream().limit(MAX_NAMES_IN_A_WARNING).map(Texts::quote).collect(Collectors.joining(", "))
                + (more > 0 ? " and " + Texts.number(more) + " more" : "");
    }

    private static long depth(String name) {
        return name.chars().limit(name.length() - 1L).filter(c -> c == '/').count();
    }

    private static String folderAbove(String name) {
        String folder = Entry.parentOf(name.substring(0, name.length() - 1));
        return folder.isEmpty() ? ROOT : folder + "/";
    }
}
