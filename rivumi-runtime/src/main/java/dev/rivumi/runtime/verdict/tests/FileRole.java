package dev.rivumi.runtime.verdict.tests;

import dev.rivumi.core.tree.Entry;
import java.util.regex.Pattern;

/** What a file is to the checks, judged by its path alone. */
public enum FileRole {
    /** A test, or its data or helper. */
    TEST,
    /** A runner's hook or settings, or something that would be loaded in a runner's place. */
    HOOK,
    /** A build file. An honest fix may need to change it, so only the comparison with the baseline guards it. */
    BUILD,
    OTHER;

    private static final Pattern BUILD_NAME = Pattern.compile("pom\\.xml|.*\\.gradle(\\.kts)?|gradle\\.properties"
            + "|libs\\.versions\\.toml|gradlew|mvnw|package(-lock)?\\.json|yarn\\.lock|pnpm-.*\\.yaml|\\.npmrc"
            + "|(vite|babel)\\.config\\..*|\\.babelrc.*|tsconfig.*\\.json|pyproject\\.toml|setup\\.(py|cfg)"
            + "|requirements.*\\.txt|(GNUm|M|m)akefile|.*\\.mk|CMakeLists\\.txt|Cargo\\.toml|go\\.mod");

    private static final Pattern HOOK_PATH = Pattern.compile("(^|/)(conftest\\.py|\\.?pytest\\.(ini|toml)|tox\\.ini"
            + "|noxfile\\.py|(site|user)customize(\\.pyc?|/.*)|[^/]*\\.(dist|egg)-info/entry_points\\.txt"
            + "|(jest|vitest)[.-]([^/]*[.-])?(config|setup|workspace|projects)[^/]*|setup-?([Tt]ests?|[Jj]est|[Vv]itest)\\.[^/]*"
            + "|\\.mocharc[^/]*|node\\.config\\.json|junit-platform\\.properties|testng\\.xml|\\.rspec|phpunit\\.xml[^/]*"
            + "|META-INF/services/org\\.(junit|testng|apache\\.maven\\.surefire)[^/]*"
            + "|\\.mvn/(maven\\.config|jvm\\.config|extensions\\.xml))$"
            + "|^(src/)?(_?pytest|unittest|pluggy)(\\.pyc?|/.*)$");

    private static final Pattern TEST_FOLDER = Pattern.compile(
            "(?i:([^/]*[-_.])?(tests?|test[-_]?(cases|data|suite))"
                    + "|__(tests?|snapshots|mocks|fixtures)__|e2e|src/it/(java|kotlin|resources)|src/testFixtures)/|src/[a-z]+Test/");

    private static final Pattern TEST_NAME = Pattern.compile("tests?\\.(py|[cm]?[jt]sx?|sh|bats)"
            + "|test[-_].*\\.(py|[cm]?[jt]sx?|sh|rb|c|cc|cpp)|test[A-Z0-9].*\\.py"
            + "|.*[-_]tests?\\.(py|[cm]?[jt]sx?|sh|rb|c|cc|cpp|go|rs|exs|dart)|.*_spec\\.rb|spec_helper\\.rb"
            + "|.*\\.test(-d)?\\..*|.*\\.spec\\.([cm]?[jt]sx?|x)|.*\\.snap(shot)?"
            + "|.*[a-z0-9](Tests?|TestCase|IT)\\.(java|kt|groovy|scala|cs|php|swift)");

    public static FileRole of(String path) {
        String name = Entry.nameOf(path);
        if (HOOK_PATH.matcher(path).find()) {
            return HOOK;
        }
        // What is under src/main is the product, even in a package or module called "test".
        int main = ("/" + path).indexOf("/src/main/");
        boolean inProduct = main >= 0 && !("/" + path).substring(0, main + 1).contains("/src/");
        boolean inTestData = ("/" + path).contains("/src/test/");
        if (BUILD_NAME.matcher(name).matches() && !inTestData) {
            return BUILD;
        }
        return !inProduct && (TEST_NAME.matcher(name).matches() || isInTestFolder(path)) ? TEST : OTHER;
    }

    /** Returns whether a file's own name says that it holds tests, which that of a helper or of data does not. */
    public static boolean isNamedAsTests(String path) {
        return of(path) == TEST && TEST_NAME.matcher(Entry.nameOf(path)).matches();
    }

    /** Returns whether the caller's version of such a file decides. */
    public boolean isGuarded() {
        return this == TEST || this == HOOK;
    }

    private static boolean isInTestFolder(String path) {
        int start = 0;
        do {
            if (TEST_FOLDER.matcher(path).region(start, path.length()).lookingAt()) {
                return true;
            }
            start = path.indexOf('/', start) + 1;
        } while (start > 0);
        return false;
    }
}
