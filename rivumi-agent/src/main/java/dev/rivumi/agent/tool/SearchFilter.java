package dev.rivumi.agent.tool;

import dev.rivumi.request.AllowedPaths;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A search's filter of paths, as models write them: a pattern may match at any depth, and may hold one {@code {a,b}}. */
final class SearchFilter {
    private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

    private SearchFilter() {}

    static Predicate<String> matching(String glob) throws ToolException {
        if (glob.startsWith("!")) {
            return matching(glob.replaceFirst("^!+", "")).negate();
        }
        if (glob.isEmpty()) {
            return path -> true;
        }
        String relative = glob.replaceFirst("^(\\./|" + Workspace.ROOT + "/)", "");
        String anywhere = relative.startsWith("**/") ? relative : "**/" + relative;
        Matcher choice = CHOICE.matcher(anywhere);
        List<String> patterns = choice.find()
                ? Stream.of(choice.group(1).split(",", -1))
                        .map(one -> anywhere.substring(0, choice.start()) + one + anywhere.substring(choice.end()))
                        .toList()
                : List.of(anywhere);
        try {
            return AllowedPaths.of(patterns)::allows;
        } catch (IllegalArgumentException e) {
            throw new ToolException("The glob is malformed. Write it like *.py, *.{js,ts} or src/**/test_*.py.");
        }
    }
}
