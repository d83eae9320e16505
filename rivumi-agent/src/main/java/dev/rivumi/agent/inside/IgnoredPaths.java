package dev.rivumi.agent.inside;

import dev.rivumi.agent.tool.ToolException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/** Tells which paths the host will leave out of the patch. The host cannot be asked from here, so git is. */
record IgnoredPaths(IsolatedProcesses processes, List<String> allowedPaths, List<String> junk) {
    private static final Duration TIME_LIMIT = Duration.ofSeconds(10);

    /**
     * Succeeds for an ignored path. A file that exists may be the request's, which is kept though it is ignored, so it
     * counts only if the workspace's own repository does not track it.
     */
    private static final String ASK_GIT = """
            if [ -e "$1" ]; then git ls-files --error-unmatch -- ":(literal)$1"; [ $? = 1 ] || exit 1; fi
            repo=$(mktemp -d) || exit
            mkdir "$repo/objects" "$repo/refs" "$repo/info"
            echo 'ref: refs/heads/main' >"$repo/HEAD"
            printf %s "$2" >"$repo/info/exclude"
            git --git-dir="$repo" --work-tree=. -c core.excludesFile=/dev/null check-ignore -q --no-index -- "./$1"
            status=$?
            rm -r "$repo"
            exit $status
            """;

    /** Without git, no path is known to be ignored. */
    boolean contains(String path) {
        if (allowedPaths.contains(path)) {
            return false;
        }
        try {
            List<String> argv = List.of("sh", "-c", ASK_GIT, "sh", path, String.join("\n", junk));
            return processes
                            .run(argv, TIME_LIMIT, OutputStream.nullOutputStream())
                            .orElse(-1)
                    == 0;
        } catch (ToolException notStarted) {
            return false;
        }
    }
}
