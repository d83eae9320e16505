package dev.rivumi.runtime.resume;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.patch.WorkspaceEdits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * How far a run had come when it left a host. Its budget needs no saving, since the store has always counted that.
 *
 * @param files the agent's workspace or, if it had finished, its patch
 * @param timeLeft of the agent's wall time
 * @param losses sentences that name what this move and earlier ones could not save
 */
public record SavedWork(WorkspaceEdits files, Duration timeLeft, List<String> losses, Optional<Finished> finished) {
    private static final String NOTES = "notes";

    /** What an agent that finished had said, and what its patch left out. */
    public record Finished(AgentOutcome outcome, List<String> droppedFiles, List<String> warnings) {
        private static Finished of(Tree notes) {
            return new Finished(
                    AgentOutcome.of(0, text(notes, "stdout"), text(notes, "stderr"), text(notes, "answer")),
                    text(notes, "dropped").lines().toList(),
                    text(notes, "warnings").lines().toList());
        }

        private List<Entry> asNotes() {
            return List.of(
                    note("stdout", outcome.stdout()),
                    note("stderr", outcome.stderr()),
                    note("answer", outcome.answer()),
                    note("dropped", String.join("\n", droppedFiles)),
                    note("warnings", String.join("\n", warnings)));
        }
    }

    /** Reads what {@link #asOneTree()} made. */
    static SavedWork of(Tree stored) {
        Tree notes = stored.subtree(NOTES);
        return new SavedWork(
                WorkspaceEdits.of(stored),
                Duration.parse(text(notes, "time")),
                text(notes, "losses").lines().toList(),
                notes.find("answer").map(answered -> Finished.of(notes)));
    }

    /** All but the files is kept as small files too, so that one tree holds everything. */
    Tree asOneTree() {
        List<Entry> notes = new ArrayList<>(finished.map(Finished::asNotes).orElse(List.of()));
        notes.add(note("time", timeLeft.toString()));
        notes.add(note("losses", String.join("\n", losses)));
        return files.asOneTree().plus(Tree.of(notes).under(NOTES));
    }

    /** Returns what the agent is told after its task. It is one line, and a comment where the task is a script. */
    public String notice() {
        return ("# You are resuming this task. An earlier session worked on it until its host was restarted, and its"
                        + " changes are in the workspace, where the last may be half done. Look at the files first, and"
                        + " go on from there. Its processes, its git commits and what it wrote outside the workspace are"
                        + " gone, and build output may be. " + String.join(" ", losses))
                .strip();
    }

    private static Entry note(String name, String text) {
        return Entry.file(name, false, Content.of(text.getBytes(UTF_8)));
    }

    private static String text(Tree notes, String name) {
        return new String(notes.find(name).orElseThrow().content().toBytes(), UTF_8);
    }
}
