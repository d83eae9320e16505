package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Entry;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;

/** Follows a tree's links as the kernel would, since a target that looks harmless can climb out through another. */
public final class LinkRules {
    private static final int MAX_STEPS = 128;

    private static final int MAX_TARGET_BYTES = 4_095;

    private LinkRules() {}

    /** Returns why no link can have this target, wherever it leads. */
    public static Optional<String> spellingProblem(String target) {
        if (target.isEmpty() || target.indexOf(0) >= 0 || !Texts.isWellFormed(target)) {
            return Optional.of("is empty, or is not text");
        }
        return target.getBytes(UTF_8).length > MAX_TARGET_BYTES ? Optional.of("is too long") : Optional.empty();
    }

    /** Returns what is wrong with a target, taken alone, that must stay inside the tree. */
    public static Optional<String> targetProblem(String target) {
        return PathRules.spellingProblem(target)
                .or(() -> Arrays.stream(target.split("/", -1))
                        .filter(PathRules::isGitFolder)
                        .findAny()
                        .map(name -> "leads into git's own folder, .git"));
    }

    /** Returns what is wrong with the link at {@code path}, given every link's target by path. */
    public static Optional<String> problem(String path, Map<String, String> targets) {
        Deque<String> ahead = new ArrayDeque<>();
        ahead.push(Entry.nameOf(path));
        String at = Entry.parentOf(path);
        for (int steps = 0; !ahead.isEmpty(); steps++) {
            if (steps + ahead.size() > MAX_STEPS) {
                return Optional.of("is part of a loop, or leads through more than " + MAX_STEPS + " names");
            }
            String name = ahead.pop();
            if (name.equals("..")) {
                if (at.isEmpty()) {
                    return Optional.of("leads out of the project's folder");
                }
                at = Entry.parentOf(at);
            } else if (!name.isEmpty() && !name.equals(".")) {
                String next = Entry.pathIn(at, name);
                if (next.length() > PathRules.MAX_PATH_BYTES) {
                    return Optional.of("leads to a path that is too long");
                }
                String target = targets.get(next);
                if (target == null) {
                    at = next;
                } else if (targetProblem(target).isPresent()) {
                    return Optional.of("leads out of the project's folder");
                } else {
                    String[] names = target.split("/", -1);
                    for (int i = names.length - 1; i >= 0; i--) {
                        ahead.push(names[i]);
                    }
                }
            }
        }
        return Optional.empty();
    }
}
