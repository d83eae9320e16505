package dev.rivumi.git.eol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.ignore.IgnoreRules;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jgit.util.QuotedString;

/**
 * The attributes that git gives each path. JGit's reader is not used, because its patterns backtrack and these files
 * are untrusted. Not thread-safe.
 */
final class GitAttributes {
    static final String FILE_NAME = ".gitattributes";
    static final int MAX_BYTES = 2 << 20;

    // No value that a file gives can hold a space.
    static final String SET = " set";
    static final String UNSET = " unset";
    static final String UNSPECIFIED = " unspecified";

    private static final String MACRO = "[attr]";
    private static final int MAX_LINE_BYTES = 2047;
    private static final int MAX_MACRO_DEPTH = 32;
    private static final Pattern LINE =
            Pattern.compile("[ \t\r]*+(\"(?:[^\"\\\\]++|\\\\.)*+\"|[^ \t\r#!][^ \t\r]*+)(.*+)", Pattern.DOTALL);
    private static final Pattern BLANKS = Pattern.compile("[ \t\r]+");

    private record Setting(String name, String value) {
        static Setting parse(String word) {
            if (word.startsWith("-") || word.startsWith("!")) {
                return new Setting(word.substring(1), word.startsWith("-") ? UNSET : UNSPECIFIED);
            }
            int equals = word.indexOf('=');
            return equals < 0
                    ? new Setting(word, SET)
                    : new Setting(word.substring(0, equals), word.substring(equals + 1));
        }
    }

    /** @param ending how every path that matches ends, which rules out most paths at once */
    private record Rule(String ending, IgnoreRules pattern, List<Setting> settings) {}

    private final IgnoreRules noPatterns = IgnoreRules.none();
    private final Map<String, List<Rule>> byFolder = new HashMap<>();
    private final List<Rule> overrides = new ArrayList<>();
    private final Map<String, List<Setting>> macros = new HashMap<>(Map.of("binary", settings("-diff -merge -text")));
    private long bytesLeft = MAX_BYTES;
    private long stepsLeft = 1_000_000_000;

    static boolean isAttributesFile(Entry entry) {
        return entry.path().equals(FILE_NAME) || entry.path().endsWith("/" + FILE_NAME);
    }

    /** Adds a folder's file, which outranks those added for that folder before; {@code ""} is the root. */
    void add(String folder, Content file) throws IOException {
        read(folder, file, byFolder.computeIfAbsent(folder, unused -> new ArrayList<>()));
    }

    /** Adds the repository's {@code info/attributes}, which outranks all others. */
    void override(Content file) throws IOException {
        read("", file, overrides);
    }

    boolean isEmpty() {
        return overrides.isEmpty() && byFolder.values().stream().allMatch(List::isEmpty);
    }

    /** Returns a file's attributes by name. */
    Map<String, String> of(String path) throws IOException {
        Map<String, String> found = new HashMap<>();
        match(overrides, path, found);
        for (String folder = path; !folder.isEmpty(); ) {
            folder = Entry.parentOf(folder);
            match(byFolder.getOrDefault(folder, List.of()), path, found);
        }
        return found;
    }

    private void match(List<Rule> rules, String path, Map<String, String> found) throws IOException {
        spend(rules.size());
        for (int i = rules.size() - 1; i >= 0; i--) {
            Rule rule = rules.get(i);
            if (path.endsWith(rule.ending())) {
                spend(path.length());
                try {
                    if (rule.pattern().ignores(path, false)) {
                        fill(rule.settings(), found, 0);
                    }
                } catch (IgnoreRules.TooComplexException e) {
                    throw tooComplex();
                }
            }
        }
    }

    /** The last setting of a name wins, and what has been found outranks them all. */
    private void fill(List<Setting> settings, Map<String, String> found, int depth) throws IOException {
        spend(10L * settings.size());
        for (int i = settings.size() - 1; i >= 0 && depth < MAX_MACRO_DEPTH; i--) {
            Setting setting = settings.get(i);
            if (found.putIfAbsent(setting.name(), setting.value()) == null
                    && setting.value().equals(SET)) {
                fill(macros.getOrDefault(setting.name(), List.of()), found, depth + 1);
            }
        }
    }

    private void read(String folder, Content file, List<Rule> rules) throws IOException {
        bytesLeft -= file.size();
        if (bytesLeft < 0) {
            throw tooComplex();
        }
        for (String text : IgnoreRules.textOf(file.toBytes()).split("\n", -1)) {
            Matcher line = LINE.matcher(text);
            if (text.length() > MAX_LINE_BYTES || !line.matches()) {
                continue;
            }
            byte[] spelled = line.group(1).getBytes(ISO_8859_1);
            String pattern = QuotedString.GIT_PATH.dequote(spelled, 0, spelled.length);
            if (!pattern.startsWith(MACRO)) {
                rules.add(new Rule(ending(pattern), compile(folder, pattern), settings(line.group(2))));
            } else if (folder.isEmpty()) {
                macros.put(pattern.substring(MACRO.length()), settings(line.group(2)));
            }
        }
    }

    private IgnoreRules compile(String folder, String pattern) throws IOException {
        try {
            return noPatterns.with(folder, pattern.replaceFirst("^#", "\\\\#").getBytes(UTF_8));
        } catch (IgnoreRules.TooComplexException e) {
            throw tooComplex();
        }
    }

    private static String ending(String pattern) {
        int start = pattern.length();
        while (start > 0 && "*?]/\\".indexOf(pattern.charAt(start - 1)) < 0) {
            start--;
        }
        return pattern.substring(start);
    }

    private static List<Setting> settings(String words) {
        return BLANKS.splitAsStream(words)
                .filter(word -> !word.isEmpty())
                .map(Setting::parse)
                .toList();
    }

    private void spend(long steps) throws IOException {
        stepsLeft -= steps;
        if (stepsLeft < 0) {
            throw tooComplex();
        }
    }

    private static IOException tooComplex() {
        return new IOException("The project's .gitattributes files are too large or complex to apply. Simplify them.");
    }
}
