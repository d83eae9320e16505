package dev.rivumi.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules for the names in a request, in a sandbox's output and in a result. */
public final class PathRules {
    public static final int MAX_PATH_BYTES = 1024;
    private static final int MAX_NAME_BYTES = 255;
    public static final int MAX_DEPTH = 100;

    // NTFS opens .git by these spellings too, and HFS+ skips these characters when it compares names.
    private static final Pattern GIT_FOLDER = Pattern.compile("(\\.git|git~1)[. ]*(:.*)?");
    private static final Pattern INVISIBLE = Pattern.compile("[\\u200C-\\u200F\\u206A-\\u206F\\uFEFF]");

    /**
     * Two paths that cannot both exist on every file system.
     *
     * @param later the higher of their indexes in the list that was checked
     * @param message names both paths and the cause
     */
    public record Collision(int later, String message) {}

    private record Keyed(String key, int index) {}

    private PathRules() {}

    /** Returns what is wrong with a path, worded to follow it in a sentence. */
    public static Optional<String> problem(String path) {
        return isOrdinary(path) ? Optional.empty() : spellingProblem(path).or(() -> namesProblem(path));
    }

    /** Passes most paths in one look: short, printable ASCII, and without any character that a rule is about. */
    private static boolean isOrdinary(String path) {
        char previous = '/';
        for (int i = 0; i < path.length(); i++) {
            char c = path.charAt(i);
            boolean oddStart = previous == '/' && (c == '/' || c == '.');
            if (c < ' ' || c >= '~' || c == '\\' || c == ':' || oddStart) {
                return false;
            }
            previous = c;
        }
        return previous != '/' && path.length() < 2 * MAX_DEPTH;
    }

    /** Applies only the rules that a link's target shares with a path. */
    public static Optional<String> spellingProblem(String path) {
        if (path.isEmpty()) {
            return Optional.of("is empty");
        }
        if (path.length() > MAX_PATH_BYTES || path.getBytes(UTF_8).length > MAX_PATH_BYTES) {
            return Optional.of("is longer than " + Texts.number(MAX_PATH_BYTES) + " bytes");
        }
        if (!Texts.isWellFormed(path)) {
            return Optional.of("is not valid Unicode");
        }
        if (path.indexOf('\\') >= 0) {
            return Optional.of("holds a backslash; separate folders with '/'");
        }
        if (path.startsWith("/") || startsWithDrive(path)) {
            return Optional.of("is absolute; write it relative to the project's folder");
        }
        return path.chars().anyMatch(Texts::isControl) ? Optional.of("holds a control character") : Optional.empty();
    }

    private static boolean startsWithDrive(String path) {
        return path.startsWith(":/", 1) && path.charAt(0) < 0x80 && Character.isLetter(path.charAt(0));
    }

    private static Optional<String> namesProblem(String path) {
        String[] names = path.split("/", -1);
        if (names.length > MAX_DEPTH) {
            return Optional.of("is more than " + MAX_DEPTH + " levels deep");
        }
        for (String name : names) {
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                return Optional.of("has an empty, '.' or '..' part; name the file directly, as in src/app.py");
            }
            if (name.length() > MAX_NAME_BYTES / 3 && name.getBytes(UTF_8).length > MAX_NAME_BYTES) {
                return Optional.of("has a name longer than " + MAX_NAME_BYTES + " bytes");
            }
            if (isGitFolder(name)) {
                return Optional.of("names git's own folder, .git");
            }
        }
        return Optional.empty();
    }

    /** Returns whether some file system takes this name for {@code .git}. */
    public static boolean isGitFolder(String name) {
        String folded = fold(name);
        return (folded.startsWith(".git") || folded.startsWith("git~1"))
                && GIT_FOLDER.matcher(folded).matches();
    }

    /** Returns a key shared by all spellings that a file system blind to case and Unicode form takes for one. */
    public static String fold(String path) {
        for (int i = 0; i < path.length(); i++) {
            if (path.charAt(i) >= 0x80) {
                String decomposed = Normalizer.normalize(INVISIBLE.matcher(path).replaceAll(""), Normalizer.Form.NFD);
                String caseless = decomposed.toLowerCase(Locale.ROOT).toUpperCase(Locale.ROOT);
                // One code point at a time, because lower-casing a string spells a sigma by its neighbours.
                StringBuilder lower = new StringBuilder();
                caseless.codePoints().map(Character::toLowerCase).forEach(lower::appendCodePoint);
                return Normalizer.normalize(lower, Normalizer.Form.NFC);
            }
        }
        return path.toLowerCase(Locale.ROOT);
    }

    /**
     * Finds duplicates, and files that are also folders.
     *
     * @param folded whether names that differ only by case or Unicode form collide too
     */
    public static List<Collision> collisions(List<String> paths, boolean folded) {
        // With the separator sorting first, paths that share a folder are neighbours, so no tree has to be built.
        List<Keyed> sorted = new ArrayList<>(paths.size());
        for (int i = 0; i < paths.size(); i++) {
            sorted.add(new Keyed((folded ? fold(paths.get(i)) : paths.get(i)).replace('/', '\0'), i));
        }
        sorted.sort(Comparator.comparing(Keyed::key));
        List<Collision> found = new ArrayList<>();
        for (int i = 1; i < sorted.size(); i++) {
            int earlier = Math.min(sorted.get(i - 1).index(), sorted.get(i).index());
            int later = Math.max(sorted.get(i - 1).index(), sorted.get(i).index());
            if (!folded && !sorted.get(i).key().startsWith(sorted.get(i - 1).key())) {
                continue;
            }
            clash(paths.get(earlier), paths.get(later), folded)
                    .ifPresent(message -> found.add(new Collision(later, message)));
        }
        found.sort(Comparator.comparingInt(Collision::later));
        return found;
    }

    private static Optional<String> clash(String first, String second, boolean folded) {
        if (first.equals(second)) {
            return Optional.of(Texts.quote(first) + " is given twice");
        }
        String[] a = first.split("/", -1);
        String[] b = second.split("/", -1);
        String cause = " make one name both a file and a folder";
        for (int i = 0; i < Math.min(a.length, b.length); i++) {
            if (!a[i].equals(b[i])) {
                if (!folded || !fold(a[i]).equals(fold(b[i]))) {
                    return Optional.empty();
                }
                cause = " hold names that differ only by letter case or Unicode form";
                break;
            }
        }
        return Optional.of(Texts.quote(second) + " and " + Texts.quote(first) + cause);
    }
}
