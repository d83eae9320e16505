package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.LinkRules;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rules that concern the patched tree as a whole: where its links lead, and whether its names fit together. */
record TreeRules(Tree given, RequestPolicy policy, Violations violations) {
    void removeOffenders(List<Change> edits) {
        if (edits.stream().anyMatch(TreeRules::touchesLink)) {
            removeLinksThatLeadOut(edits);
        }
        // The sandbox held the new names together, so they can clash only by case or with a file that had to stay.
        if (policy.portableOnly() || violations.message().isPresent()) {
            removeCollisions(edits);
        }
    }

    /** A link that the patch leaves alone can come to lead out too, by way of one that it changes. */
    private void removeLinksThatLeadOut(List<Change> edits) {
        Map<String, String> before = targets(given);
        Map<String, String> after = targets(given.with(edits));
        Set<String> offenders = new HashSet<>();
        for (String path : after.keySet().stream().sorted().toList()) {
            String target = after.getOrDefault(path, "");
            boolean isNew = !target.equals(before.get(path));
            Optional<String> problem = problem(path, after);
            if (problem.isPresent() && (isNew || problem(path, before).isEmpty())) {
                violations.add(
                        path,
                        (isNew ? "is a new link to " : "is a link to ") + Texts.quote(target) + ", which "
                                + problem.get() + ". A patch may hold only links that stay inside the project.");
                offenders.add(path);
            }
        }
        if (!offenders.isEmpty()) {
            // Taking one link out can change where the others lead.
            edits.removeIf(TreeRules::touchesLink);
        }
    }

    private static Optional<String> problem(String path, Map<String, String> targets) {
        return LinkRules.targetProblem(targets.getOrDefault(path, "")).or(() -> LinkRules.problem(path, targets));
    }

    private static Map<String, String> targets(Tree tree) {
        return tree.entries().stream().filter(Entry::isLink).collect(Collectors.toMap(Entry::path, Entry::linkTarget));
    }

    private static boolean touchesLink(Change edit) {
        return Stream.of(edit.before(), edit.after()).anyMatch(side -> side != null && side.isLink());
    }

    private void removeCollisions(List<Change> edits) {
        Set<String> colliding = new HashSet<>();
        List<String> paths = pathsAfter(edits);
        for (PathRules.Collision collision : PathRules.collisions(paths, policy.portableOnly())) {
            violations.add(collision.message() + ".");
            colliding.add(paths.get(collision.later()));
        }
        if (!colliding.isEmpty()) {
            edits.removeIf(edit -> edit.before() == null && colliding.contains(edit.path()));
            // One name of each clash is reported. If more share it, no new file is known to be safe.
            if (!PathRules.collisions(pathsAfter(edits), policy.portableOnly()).isEmpty()) {
                edits.removeIf(edit -> edit.before() == null);
            }
        }
    }

    /** Returns the paths after the edits, new ones last. */
    private List<String> pathsAfter(List<Change> edits) {
        List<Change> toGiven =
                edits.stream().filter(edit -> edit.before() != null).toList();
        List<String> paths = new ArrayList<>();
        given.with(toGiven).entries().forEach(entry -> paths.add(entry.path()));
        edits.stream().filter(edit -> edit.before() == null).forEach(edit -> paths.add(edit.path()));
        return paths;
    }
}
