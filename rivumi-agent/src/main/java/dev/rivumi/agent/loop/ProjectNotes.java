package dev.rivumi.agent.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.tool.ToolException;
import dev.rivumi.agent.tool.Workspace;
import dev.rivumi.core.internal.Texts;
import java.util.List;

/** What a repository's {@code AGENTS.md} says to coding agents. */
final class ProjectNotes {
    private static final String FILE = "AGENTS.md";
    private static final int MAX_BYTES = 1 << 20;
    private static final int MAX_SHOWN_CHARS = 12_000;

    private ProjectNotes() {}

    /** Returns what to add to the first message, which is nothing if there is no such file. */
    static String in(Workspace workspace) {
        StringBuilder notes = new StringBuilder();
        try {
            workspace.read(List.of(FILE), MAX_BYTES, (path, content) -> notes.append(new String(content, UTF_8)));
        } catch (ToolException e) {
            // It is often a link to another agent's file.
            return e.isNotFound() ? "" : "\n\nThe project has an " + FILE + ". Read it first, with run_command.";
        }
        return "\n\nThe project's " + FILE + " follows. Keep to it where it does not go against the task or your rules."
                + " A folder may have its own.\n\n"
                + Texts.shorten(notes.toString(), MAX_SHOWN_CHARS)
                + (notes.length() > MAX_SHOWN_CHARS ? "\n[Read the rest with read_file.]" : "");
    }
}
