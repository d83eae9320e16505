package dev.rivumi.runtime.lifecycle;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import dev.rivumi.runtime.threads.Deadline;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/**
 * {@code git diff --check}, in a repository of its own that holds only the changed files and the request's {@code
 * .gitattributes}. So it costs little in a large tree, and no file in the patch can switch it off.
 */
final class WhitespaceCheck {
    static final List<String> ARGV = List.of("git", "diff", "--check");

    private static final String FOLDER = "/tmp/rivumi-diff";
    private static final String ATTRIBUTES = ".gitattributes";
    private static final Pattern NAMES_ATTRIBUTES = Pattern.compile("(?<=^|/)\\.gitattributes(?=$|/)");

    private final List<SandboxFile> before = new ArrayList<>();
    private final List<SandboxFile> after = new ArrayList<>();

    WhitespaceCheck(List<SourceFile> originals, Changes changes) {
        Map<String, SourceFile> byPath = new HashMap<>();
        originals.forEach(file -> byPath.put(file.path(), file));
        // A patch cannot guess this, so none of its own files can stand in for a renamed one.
        String disarmed = ATTRIBUTES + "-" + UUID.randomUUID().toString().substring(0, 8);
        Map<String, SourceFile> rules = new HashMap<>(byPath);
        for (FileChange change : changes.files()) {
            if (!change.deleted()) {
                SourceFile original = byPath.get(change.path());
                add(
                        NAMES_ATTRIBUTES.matcher(change.path()).replaceAll(disarmed),
                        original == null ? "" : text(original.content()),
                        text(change.content()));
                addRulesAbove(change.path(), rules);
            }
        }
    }

    /** Returns the result of the check, or of the step that failed on the way to it. */
    CommandResult run(Sandbox sandbox, Command check, Deadline deadline) {
        // The folder must exist even if nothing changed.
        sandbox.write(before.isEmpty() ? List.of(SandboxFile.of(FOLDER + "/" + ATTRIBUTES, "")) : before);
        CommandResult baseline = Baseline.commit(sandbox, FOLDER, deadline);
        if (!baseline.succeeded()) {
            return baseline;
        }
        sandbox.write(after);
        return sandbox.run(Baseline.withoutConfiguration(check).withFolder(FOLDER));
    }

    /** A new file is empty in the baseline, so all its lines count. Line ends that a file already had are no error. */
    private void add(String path, String original, String patched) {
        boolean crlf = original.contains("\r\n");
        before.add(SandboxFile.of(FOLDER + "/" + path, crlf ? original.replace("\r\n", "\n") : original));
        after.add(SandboxFile.of(FOLDER + "/" + path, crlf ? patched.replace("\r\n", "\n") : patched));
    }

    private void addRulesAbove(String path, Map<String, SourceFile> unused) {
        int end = 0;
        do {
            SourceFile rules = unused.remove(path.substring(0, end) + ATTRIBUTES);
            if (rules != null && rules.linkTarget().isEmpty()) {
                before.add(SandboxFile.of(FOLDER + "/" + rules.path(), rules.content()));
            }
            end = path.indexOf('/', end) + 1;
        } while (end > 0);
    }

    private static String text(ByteBuffer content) {
        return UTF_8.decode(content).toString();
    }
}
