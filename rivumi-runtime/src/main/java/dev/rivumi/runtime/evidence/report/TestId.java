package dev.rivumi.runtime.evidence.report;

import dev.rivumi.core.internal.Texts;

/**
 * Names one test.
 *
 * @param group the path of its file, or else its class or suite
 * @param name empty if it stands for the whole group, as when a file failed to load
 */
public record TestId(String group, String name) {
    private static final int MAX_CHARACTERS = 400;

    /** Returns an id of bounded length. Long names that begin alike stay apart. */
    static TestId bounded(String group, String name) {
        return new TestId(bounded(group), bounded(name));
    }

    private static String bounded(String text) {
        String kept = Texts.shorten(text, MAX_CHARACTERS);
        return kept.equals(text) ? text : kept + Integer.toUnsignedString(text.hashCode());
    }

    public boolean isWholeGroup() {
        return name.isEmpty();
    }

    @Override
    public String toString() {
        return isWholeGroup() || group.isEmpty() ? group + name : group + "::" + name;
    }
}
