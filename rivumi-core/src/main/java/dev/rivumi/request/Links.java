package dev.rivumi.request;

import dev.rivumi.core.internal.PathRules;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.Map;
import java.util.Optional;

/** Follows a request's links as the kernel would, since a target that looks harmless can climb out through another. */
final class Links {
    private static final int MAX_STEPS = 128;

    private Links() {}

    /** Returns what is wrong with a target taken alone. */
    static Optional<String> targetProblem(String target) {
        return PathRules.spellingProblem(target)
                .or(() -> Arrays.stream(target.split("/", -1))
                        .filter(PathRules::isGitFolder)
                        .findAny()
                        .map(name -> "leads into git's own folder, .git"));
    }

    /** Returns what is wrong with the link at {@code path}, given every link's target by path. */
    static Optional<String> problem(String path, Map<String, String> targets) {
        Deque<String> ahead = new ArrayDeque<>();
        ahead.push(path.substring(path.lastIndexOf('/') + 1));
        String at = parent(path);
        for (int steps = 0; !ahead.isEmpty(); steps++) {
            if (steps + ahead.size() > MAX_STEPS) {
                return Optional.of("is part of a loop, or leads through more than " + MAX_STEPS + " names");
            }
            String name = ahead.pop();
            if (name.equals("..")) {
                if (at.isEmpty()) {
                    return Optional.of("leads out of the project's folder");
                }
                at = parent(at);
            } else if (!name.isEmpty() && !name.equals(".")) {
                String next = at.isEmpty() ? name : at + "/" + name;
                if (next.length() > PathRules.MAX_PATH_BYTES) {
                    return Optional.of("leads to a path that is too long");
                }
                String target = targets.get(next);
                if (target == null) {
                    at = next;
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

    private static String parent(String path) {
        return path.substring(0, Math.max(0, path.lastIndexOf('/')));
    }
}
