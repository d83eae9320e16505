package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.Texts;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Reading, writing and editing one file. Changes take turns, so that parallel calls lose no edit. */
final class FileTools {
    private static final int MAX_FILE_BYTES = 8 << 20;
    private static final int MAX_LINE_CHARS = 2_000;
    private static final String UNREADABLE = "\uFFFD";
    private static final Tool.Parameter PATH = required("path", "string", "Relative to the workspace.");

    private final Workspace workspace;
    private final Predicate<String> mayChange;

    FileTools(Workspace workspace, Predicate<String> mayChange) {
        this.workspace = workspace;
        this.mayChange = mayChange;
    }

    List<Tool> tools() {
        return List.of(
                new Tool(
                        "read_file",
                        "Shows a text file. Each line follows its number and a tab, which are not part of the file.",
                        List.of(
                                PATH,
                                optional("offset", "integer", "The first line to show, counting from 1."),
                                optional("limit", "integer", "The most lines to show.")),
                        this::read),
                new Tool(
                        "write_file",
                        "Creates a file and its folders, or replaces all of a file.",
                        List.of(PATH, required("content", "string", "The whole content.")),
                        this::write),
                new Tool(
                        "replace_text",
                        "Replaces exact text in a file. Prefer it to write_file for a file that exists.",
                        List.of(
                                PATH,
                                required("old_text", "string", "Must occur exactly once, unless replace_all is set."),
                                required("new_text", "string", "What takes its place."),
                                optional("replace_all", "boolean", "Replace every occurrence.")),
                        this::replace));
    }

    private String read(ToolArguments arguments) throws ToolException {
        int first = arguments.number("offset", 1);
        int limit = arguments.number("limit", Integer.MAX_VALUE);
        String text = open(arguments.file()).shown();
        long count = text.lines().count();
        if (first > count) {
            return count == 0 ? "The file is empty." : "The file ends at line " + count + ".";
        }
        StringBuilder shown = new StringBuilder();
        int number = first;
        Iterator<String> lines = text.lines().iterator();
        for (int skipped = 1; skipped < first; skipped++) {
            lines.next();
        }
        while (lines.hasNext() && number - first < limit && shown.length() < OutputExcerpt.MAX_LENGTH) {
            shown.append(number++)
                    .append('\t')
                    .append(Texts.shorten(lines.next(), MAX_LINE_CHARS))
                    .append('\n');
        }
        if (number <= count) {
            shown.append("[The file has " + count + " lines. Continue with offset " + number + ".]");
        }
        return shown.toString();
    }

    private synchronized String write(ToolArguments arguments) throws ToolException {
        String path = changeable(arguments);
        String text = arguments.text("content");
        Optional<TextFile> old = openIfText(path);
        if (old.isPresent() && text.contains(UNREADABLE) && !old.get().isUtf8()) {
            throw notUtf8(path);
        }
        boolean keepCrLf = !text.contains("\r")
                && old.filter(TextFile::endsAllLinesWithCrLf).isPresent();
        String lines = keepCrLf ? text.replace("\n", "\r\n") : text;
        byte[] content = old.map(file -> file.overwrittenBy(lines)).orElseGet(() -> lines.getBytes(UTF_8));
        String warning = warningFor(path);
        workspace.write(path, content);
        return "Wrote " + content.length + " bytes to " + path + (keepCrLf ? ", keeping its CRLF line ends." : ".")
                + warning;
    }

    private synchronized String replace(ToolArguments arguments) throws ToolException {
        String path = changeable(arguments);
        String oldText = arguments.text("old_text");
        String newText = arguments.text("new_text");
        if (oldText.isEmpty()) {
            throw new ToolException("old_text is empty. To create a file, use write_file.");
        }
        TextFile file = open(path);
        if (!US_ASCII.newEncoder().canEncode(oldText + newText) && !file.isUtf8()) {
            throw notUtf8(path);
        }
        TextFile.Edit edit = file.edit(oldText, newText);
        if (edit.changesNothing()) {
            throw new ToolException("Nothing changed: old_text and new_text are the same.");
        }
        int count = edit.occurrences();
        if (count == 0) {
            throw new ToolException("old_text is not in " + path + ". Read the file, and copy the text exactly.");
        }
        if (count > 1 && !arguments.flag("replace_all")) {
            throw new ToolException("old_text occurs " + count + " times in " + path
                    + ". Include more of the text around it, or set replace_all.");
        }
        if (edit.roughSizeAfter() > MAX_FILE_BYTES) {
            throw new ToolException("That would make " + path + " larger than " + MAX_FILE_BYTES + " bytes.");
        }
        workspace.write(path, edit.apply());
        return "Replaced " + count + (count == 1 ? " occurrence in " : " occurrences in ") + path + "."
                + warningFor(path);
    }

    private String warningFor(String path) {
        return workspace.keeps(path)
                ? ""
                : " It will not be kept: the path is ignored, so neither the patch nor the final checks will have it.";
    }

    private String changeable(ToolArguments arguments) throws ToolException {
        String path = arguments.file();
        if (!mayChange.test(path)) {
            throw new ToolException("'" + path + "' is not among the paths that you may change."
                    + " For scratch files, use run_command and /tmp.");
        }
        return path;
    }

    private TextFile open(String path) throws ToolException {
        List<TextFile> read = new ArrayList<>();
        workspace.read(List.of(path), MAX_FILE_BYTES, (ignored, bytes) -> read.add(new TextFile(bytes)));
        if (read.get(0).isBinary()) {
            throw new ToolException("'" + path + "' is not UTF-8 text. Use run_command to look at it.");
        }
        return read.get(0);
    }

    private Optional<TextFile> openIfText(String path) {
        try {
            return Optional.of(open(path));
        } catch (ToolException newOrNotText) {
            return Optional.empty();
        }
    }

    private static ToolException notUtf8(String path) {
        return new ToolException("'" + path + "' is not in UTF-8, and " + UNREADABLE + " stands for bytes that would be"
                + " lost. Use replace_text with ASCII alone, which leaves them as they are, or use run_command.");
    }
}
