package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.tool.Workspace.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Set;

/** Listing and searching folders. */
final class TreeTools {
    private static final Set<String> NOT_ENTERED =
            Set.of(".git", ".gradle", ".pytest_cache", ".venv", "__pycache__", "node_modules");
    private static final int MAX_ENTRIES = 100_000;
    private static final int MAX_LISTED = 400;
    private static final int MAX_MATCHES = 80;
    private static final int MAX_MATCH_CHARS = 200;
    private static final int MAX_SEARCHED_BYTES = 2 << 20;
    private static final int FILES_PER_READ = 128;

    private final Workspace workspace;

    TreeTools(Workspace workspace) {
        this.workspace = workspace;
    }

    List<Tool> tools() {
        return List.of(
                new Tool(
                        "list_files",
                        "Lists what is below a folder. A folder ends in / and a link in @.",
                        List.of(optional("path", "string", "The folder; the whole workspace by default.")),
                        this::list),
                new Tool(
                        "search_files",
                        "Finds the lines that hold a text, as path:line:text. For regular expressions, run grep.",
                        List.of(
                                required("pattern", "string", "Literal text on one line; case matters."),
                                optional("path", "string", "A folder or file; the whole workspace by default.")),
                        this::search));
    }

    private String list(Arguments arguments) throws ToolException {
        List<Entry> entries = below(arguments.pathOrRoot());
        if (entries.isEmpty()) {
            return "The folder is empty.";
        }
        List<String> shown = entries.stream()
                .sorted(Comparator.comparingLong(TreeTools::depth))
                .limit(MAX_LISTED)
                .map(entry -> entry.path() + suffix(entry.type()))
                .sorted()
                .toList();
        int more = entries.size() - shown.size();
        return Excerpt.shorten(String.join("\n", shown), Excerpt.MAX_LENGTH)
                + (more == 0 ? "" : "\n[" + more + " more entries. List a folder to see its own.]");
    }

    private String search(Arguments arguments) throws ToolException {
        String pattern = arguments.text("pattern");
        if (pattern.isEmpty()) {
            throw new ToolException("The pattern is empty.");
        }
        List<Entry> files = filesAt(arguments.pathOrRoot());
        List<String> paths = files.stream()
                .filter(file -> file.size() <= MAX_SEARCHED_BYTES)
                .map(Entry::path)
                .toList();
        List<String> matches = new ArrayList<>();
        for (int from = 0; from < paths.size() && matches.size() <= MAX_MATCHES; from += FILES_PER_READ) {
            workspace.read(
                    paths.subList(from, Math.min(paths.size(), from + FILES_PER_READ)),
                    MAX_SEARCHED_BYTES,
                    (path, content) -> findIn(path, new String(content, UTF_8), pattern, matches));
        }
        if (matches.size() > MAX_MATCHES) {
            matches.set(MAX_MATCHES, "[There are more. Narrow the pattern or the path.]");
        } else if (matches.isEmpty()) {
            matches.add("No matches.");
        }
        if (paths.size() < files.size()) {
            matches.add("[Too large to search: " + (files.size() - paths.size()) + " of the files. Run grep.]");
        }
        return String.join("\n", matches);
    }

    private static void findIn(String path, String text, String pattern, List<String> matches) {
        if (!text.contains(pattern) || text.indexOf('\0') >= 0) {
            return;
        }
        Iterator<String> lines = text.lines().iterator();
        for (int number = 1; lines.hasNext() && matches.size() <= MAX_MATCHES; number++) {
            String line = lines.next();
            if (line.contains(pattern)) {
                matches.add(path + ":" + number + ":" + Excerpt.shorten(line, MAX_MATCH_CHARS));
            }
        }
    }

    private List<Entry> filesAt(String path) throws ToolException {
        for (Entry sibling : workspace.list(Workspace.parent(path), folder -> false, MAX_ENTRIES)) {
            if (sibling.type() == Workspace.Type.FILE && sibling.path().equals(Workspace.name(path))) {
                return List.of(new Entry(path, Workspace.Type.FILE, sibling.size()));
            }
        }
        return below(path).stream()
                .filter(entry -> entry.type() == Workspace.Type.FILE)
                .toList();
    }

    /** Returns the entries in order, with paths relative to the workspace. */
    private List<Entry> below(String folder) throws ToolException {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        return workspace.list(folder, TreeTools::worthEntering, MAX_ENTRIES).stream()
                .filter(entry -> entry.path().codePoints().allMatch(TreeTools::isDecoded))
                .map(entry -> new Entry(prefix + entry.path(), entry.type(), entry.size()))
                .sorted(Comparator.comparing(Entry::path))
                .toList();
    }

    /** A name that is not UTF-8 decodes to one of these, and can neither be shown nor opened again. */
    private static boolean isDecoded(int codePoint) {
        return codePoint != 0xFFFD && Character.getType(codePoint) != Character.SURROGATE;
    }

    private static boolean worthEntering(String folder) {
        return !NOT_ENTERED.contains(Workspace.name(folder));
    }

    private static long depth(Entry entry) {
        return entry.path().chars().filter(c -> c == '/').count();
    }

    private static String suffix(Workspace.Type type) {
        return switch (type) {
            case FOLDER -> "/";
            case LINK -> "@";
            case FILE, SPECIAL -> "";
        };
    }
}
