package dev.rivumi.runtime.verdict.tests;

import dev.rivumi.core.internal.PathPatterns;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RunRequest;
import java.util.List;

/** Which of the caller's tests a request lets the patch change, skip or remove. */
public final class TestPermission {
    private final boolean all;
    private final boolean readOnly;
    private final List<String> named;
    private final PathPatterns lifting;
    private final PathPatterns allowed;
    private final Tree hidden;

    public TestPermission(boolean mayChangeTests, List<String> allowedPaths) {
        all = mayChangeTests;
        readOnly = allowedPaths.isEmpty();
        named = allowedPaths.stream()
                .filter(pattern -> !pattern.startsWith("!") && namesTests(pattern))
                .toList();
        lifting = new PathPatterns(named);
        allowed = new PathPatterns(allowedPaths);
        hidden = Tree.EMPTY;
    }

    private TestPermission(TestPermission other, Tree hidden) {
        all = other.all;
        readOnly = other.readOnly;
        named = other.named;
        lifting = other.lifting;
        allowed = other.allowed;
        this.hidden = hidden;
    }

    public static TestPermission of(RunRequest request) {
        return new TestPermission(
                request.mayChangeTests(), request.allowedPaths().patterns());
    }

    /** Returns the same but for hidden tests, which no patch may skip or remove. */
    public TestPermission except(Tree hiddenFiles) {
        return new TestPermission(this, hiddenFiles);
    }

    /** A pattern names tests if what it matches is a test whatever its wildcards stand for. */
    private static boolean namesTests(String pattern) {
        String sample = (pattern.endsWith("/") ? pattern + "*" : pattern).replaceAll("[*?]+", "x");
        return FileRole.of(sample).isGuarded();
    }

    Tree hidden() {
        return hidden;
    }

    boolean hasHiddenTests() {
        return !hidden.isEmpty();
    }

    boolean isReadOnly() {
        return readOnly;
    }

    public boolean covers(String path) {
        return hidden.find(path).isEmpty()
                && (all || allowed.allowsByName(path) || (lifting.allows(path) && allowed.allows(path)));
    }

    /** Naming a source file allows a fix to its code, so only this allows a change to the doctests in it. */
    boolean coversAll() {
        return all;
    }

    /** Returns what the agent is told beforehand. */
    public String briefing() {
        if (all) {
            return "You may change the existing tests where the task calls for it.";
        }
        String rule = " The checks must also pass with those tests, their data and the runner's settings as they were"
                + " given, and none of those tests may go missing or be skipped. You may add tests.";
        return named.isEmpty()
                ? "Do not change the existing tests." + rule
                : "You may change the tests that match " + String.join(", ", named) + ", but no others." + rule;
    }
}
