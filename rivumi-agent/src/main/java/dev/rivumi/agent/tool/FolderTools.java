package dev.rivumi.agent.tool;

import static dev.rivumi.agent.tool.Tool.Parameter.optional;
import static dev.rivumi.agent.tool.Tool.Parameter.required;

import dev.rivumi.agent.tool.Workspace.Entry;
import dev.rivumi.core.internal.Texts;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Listing and searching folders. */
final class FolderTools {
    private static final Set<String> NOT_ENTERED =
            Set.of(".git", ".gradle", ".pytest_cache", ".venv", "__pycache__", "node_modules");
    private static final int MAX_ENTRIES = 300_000;
    private static final int MAX_LISTED = 400;
    private static final Duration SEARCH_TIME = Duration.ofSeconds(30);
    private static final int MAX_GLOB_CHARS = 200;
    private static final int MAX_SEARCHED_BYTES = 2 << 20;
    private static final int FILES_PER_READ = 512;

    private final Workspace workspace;

    FolderTools(Workspace workspace) {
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
                        "Finds the lines that match a regular expression or hold it as plain text, as path:line:text.",
                        List.of(
                                required(
                                        "pattern", "string", "For one line. Case matters, unless it starts with (?i)."),
                                optional("path", "string", "A folder or file; the whole workspace by default."),
                                optional("glob", "string", "Only files that match, such as *.py or src/**/*.{js,ts}.")),
                        this::search));
    }

    private String list(ToolArguments arguments) throws ToolException {
        List<Entry> entries = below(arguments.pathOrRoot());
        if (entries.isEmpty()) {
            return "The folder is empty.";
        }
        List<String> shown = entries.stream()
                .sorted(Comparator.comparingLong(FolderTools::depth))
                .limit(MAX_LISTED)
                .map(entry -> entry.path() + suffix(entry.type()))
                .sorted()
                .toList();
        int more = entries.size() - shown.size();
        return Texts.shorten(String.join("\n", shown), OutputExcerpt.MAX_LENGTH)
                + (more == 0 ? "" : "\n[" + more + " more entries. List a folder to see its own.]");
    }

    private String search(ToolArguments arguments) throws ToolException {
        LineSearch search = new LineSearch(arguments.text("pattern"), SEARCH_TIME);
        Predicate<String> wanted = SearchFilter.matching(arguments.optionalText("glob", MAX_GLOB_CHARS));
        List<Entry> files = filesAt(arguments.pathOrRoot()).stream()
                .filter(file -> wanted.test(file.path()))
                .toList();
        List<String> paths = files.stream()
                .filter(file -> file.size() <= MAX_SEARCHED_BYTES)
                .map(Entry::path)
                .toList();
        for (int from = 0; from < paths.size() && search.wantsMore(); from += FILES_PER_READ) {
            List<String> batch = paths.subList(from, Math.min(paths.size(), from + FILES_PER_READ));
            workspace.read(batch, MAX_SEARCHED_BYTES, search::searchIn);
        }
        int skipped = files.size() - paths.size();
        return search.report()
                + (skipped == 0 ? "" : "\n[Too large to search: " + skipped + " of the files. Run grep.]");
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
        return workspace.list(folder, FolderTools::worthEntering, MAX_ENTRIES).stream()
                .filter(entry -> entry.path().codePoints().allMatch(FolderTools::isDecoded))
                .map(entry -> new Entry(prefix + entry.path(), entry.type(), entry.size()))
                .sorted(Comparator.comparing(Entry::path))
                .toList();
    }

    /** A name that is not UTF-8 decodes to one of these, and can neither be shown nor opened again. */
    private static boolean isDecoded(int codePoint) {
        return codePoint != 0xFFFD && Character.getType(codePoint) != Character.SURROGATE;
    }

    private static boolean worthEntering(String folder) {
        return folder.length() < Workspace.MAX_PATH_CHARS && !NOT_ENTERED.contains(Workspace.name(folder));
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
