/** All that knows git: loading a folder or commit, the repository inside a sandbox, diffs and commits. */
module dev.rivumi.git {
    requires dev.rivumi.core;
    requires org.eclipse.jgit;
    requires static org.jspecify;

    exports dev.rivumi.git.inside to
            dev.rivumi.runtime;
    exports dev.rivumi.git.diff to
            dev.rivumi.runtime;
    exports dev.rivumi.git.ignore to
            dev.rivumi.runtime;

    provides dev.rivumi.core.change.GitOperations with
            dev.rivumi.git.commit.JGitOperations;
    provides dev.rivumi.core.internal.RepositoryLoader with
            dev.rivumi.git.load.GitAwareLoader;
}
