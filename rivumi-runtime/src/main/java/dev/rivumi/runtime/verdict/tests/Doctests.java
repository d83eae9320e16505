package dev.rivumi.runtime.verdict.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.core.tree.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;

/** Python's doctests lie in the file that a fix has to change, so they are compared instead of being put back. */
final class Doctests {
    private static final String PROMPT = ">>> ";
    private static final Pattern END_OF_DOCSTRING = Pattern.compile("\"\"\"|'''");
    /** A docstring that is not in triple quotes ends with its line. */
    private static final Pattern ONE_LINE = Pattern.compile("\\s*[rRuU]?(\"(?!\"\")|'(?!'')).*");

    private Doctests() {}

    /** Returns whether each example of the original, with its expected output, is still there. */
    static boolean survive(Entry before, Entry after) {
        return new HashSet<>(examples(after)).containsAll(examples(before));
    }

    /** An example ends at the next prompt, a blank line or the end of its docstring. Indentation does not count. */
    private static List<String> examples(Entry file) {
        List<StringBuilder> examples = new ArrayList<>();
        boolean open = false;
        for (String line :
                new String(file.content().toBytes(), ISO_8859_1).lines().toList()) {
            int prompt = line.indexOf(PROMPT);
            if (prompt >= 0) {
                examples.add(new StringBuilder());
                open = true;
            }
            if (open) {
                String[] parts = END_OF_DOCSTRING.split(line.substring(Math.max(0, prompt)), -1);
                examples.get(examples.size() - 1).append(parts[0].strip()).append('\n');
                open = parts.length == 1
                        && !line.isBlank()
                        && !(prompt >= 0 && ONE_LINE.matcher(line).matches());
            }
        }
        return examples.stream().map(example -> example.toString().strip()).toList();
    }
}
