package dev.rivumi.git.repository;

import dev.rivumi.git.ignore.IgnoreRules;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Any bytes work as an ignore file, and as an index they are either listed or refused. */
public final class GitFilesFuzzer {
    private GitFilesFuzzer() {}

    public static void fuzzerTestOneInput(byte[] file) {
        IgnoreRules rules = IgnoreRules.none().with("", file);
        for (String path : List.of("a", "a/b.c", "a/é/[x] /-", "aaaa/aaaa/aaab")) {
            rules.ignores(path, false);
            rules.ignores(path, true);
        }
        try {
            IndexReader.parse(file, Path.of("no-such-folder", "index"), 20);
        } catch (IOException expected) {
            // Most inputs are not an index.
        }
    }
}
