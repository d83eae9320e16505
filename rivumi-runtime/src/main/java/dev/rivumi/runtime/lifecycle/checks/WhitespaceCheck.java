package dev.rivumi.runtime.lifecycle.checks;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.lifecycle.steps.RunGitFolders;
import dev.rivumi.runtime.trees.TreeWriter;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * {@code git diff --check}, in a repository of its own that holds only the changed files and the request's {@code
 * .gitattributes}. So it costs little in a large tree, and no file in the patch can switch it off.
 */
final class WhitespaceCheck {
    static final List<String> ARGV = List.of("git", "diff", "--check");

    private static final String FOLDER = "/tmp/rivumi-diff";
    private static final String ATTRIBUTES = ".gitattributes";
    private static final Pattern NAMES_ATTRIBUTES = Pattern.compile("(?<=^|/)\\.gitattributes(?=$|/)");

    /** A patch cannot guess this, so none of its own files can stand in for a renamed one. */
    private final String disarmed =
            ATTRIBUTES + "-" + UUID.randomUUID().toString().substring(0, 8);

    private final Map<String, Entry> before = new HashMap<>();
    private final Map<String, Entry> after = new HashMap<>();

    private WhitespaceCheck() {}

    static CommandResult run(Command command, Tree given, List<Change> edits, RunGitFolders git, Sandbox sandbox)
            throws IOException {
        WhitespaceCheck check = new WhitespaceCheck();
        // A file that was only moved adds no line.
        Set<Content> deleted = edits.stream()
                .filter(edit -> edit.after() == null)
                .map(edit -> Objects.requireNonNull(edit.before()).content())
                .collect(Collectors.toSet());
        try (Spool spool = new Spool()) {
            for (Change edit : edits) {
                Entry patched = edit.after();
                Entry original = edit.before();
                if (patched != null && patched.isFile() && (original != null || !deleted.contains(patched.content()))) {
                    check.add(patched, original == null ? Content.EMPTY : original.content(), spool);
                    check.addRulesAbove(patched.path(), given);
                }
            }
        }
        // The usual settings let a line end in CR, which here counts as a fault in a file that had none.
        Tree repository = git.of(Tree.of(check.before.values()))
                .filter(entry -> !entry.path().equals(".git/config"));
        TreeWriter.write(repository.plus(Tree.of(check.after.values())), sandbox, FOLDER);
        return sandbox.run(command.withVariable("GIT_CONFIG_NOSYSTEM", "1")
                .withVariable("GIT_CONFIG_GLOBAL", "/dev/null")
                .withFolder(FOLDER));
    }

    /** A new file is empty in the commit, so all its lines count. Line ends that a file already had are no error. */
    private void add(Entry patched, Content original, Spool spool) throws IOException {
        String path = NAMES_ATTRIBUTES.matcher(patched.path()).replaceAll(disarmed);
        Content plain = withPlainLineEnds(original, spool);
        before.put(path, Entry.file(path, false, plain));
        after.put(
                path,
                Entry.file(
                        path,
                        false,
                        plain.equals(original) ? patched.content() : withPlainLineEnds(patched.content(), spool)));
    }

    private void addRulesAbove(String path, Tree given) {
        int end = 0;
        do {
            given.find(path.substring(0, end) + ATTRIBUTES)
                    .filter(Entry::isFile)
                    .ifPresent(rules -> {
                        before.put(rules.path(), rules);
                        after.put(rules.path(), rules);
                    });
            end = path.indexOf('/', end) + 1;
        } while (end > 0);
    }

    private static Content withPlainLineEnds(Content content, Spool spool) throws IOException {
        try (InputStream in = new BufferedInputStream(content.open())) {
            return spool.write(out -> {
                for (int value = in.read(), next; value >= 0; value = next) {
                    next = in.read();
                    if (value != '\r' || next != '\n') {
                        out.write(value);
                    }
                }
            });
        }
    }
}
