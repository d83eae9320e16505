package dev.rivumi.git.inside;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.eol.SandboxLineEnds;
import java.util.List;

/** The settings of a sandbox's repository. They are the host's own, and name no program. */
final class SettingsFiles {
    /** Commits work without setting anything up, and nothing repacks in the background. */
    private static final String CONFIG = """
            [user]
            \tname = %s
            \temail = %s
            [gc]
            \tauto = 0
            [maintenance]
            \tauto = false
            [core]
            \trepositoryformatversion = 0
            \tfilemode = true
            \tbare = false
            \tsafecrlf = false
            \twhitespace = cr-at-eol
            """.formatted(SandboxRefs.NAME, SandboxRefs.EMAIL);

    private SettingsFiles() {}

    static List<Entry> entries(SandboxLineEnds lineEnds) {
        Entry config = GitFolder.textFile("config", CONFIG + lineEnds.coreSettings());
        String overrides = lineEnds.overrides();
        return overrides.isEmpty()
                ? List.of(config)
                : List.of(config, GitFolder.textFile("info/attributes", overrides));
    }
}
