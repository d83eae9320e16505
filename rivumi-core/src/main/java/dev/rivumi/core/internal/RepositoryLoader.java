package dev.rivumi.core.internal;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a folder or a commit for the request builder. {@code rivumi-git} provides it. */
public interface RepositoryLoader {
    /**
     * What to read.
     *
     * @param revision the commit; null for the folder as it is on disk
     * @param ignored .gitignore lines for the root, which also leave out tracked files
     * @param history how many real commits the sandbox gets; 0 for none
     * @param base the commit to offer there as the ref {@code base}
     */
    record Source(
            Path location,
            @Nullable String revision,
            List<String> ignored,
            int history,
            @Nullable String base) {}

    /**
     * What was read.
     *
     * @param files which the validator has yet to check
     * @param repository what is known of the repository, in a form that only {@code rivumi-git} reads; empty if the
     *     folder is in none
     * @param warnings sentences that name what was left out unasked
     */
    record Loaded(Tree files, Tree repository, List<String> warnings) {}

    /**
     * Reads the source.
     *
     * @throws RequestRefusedException if it cannot be read or passes the caps of the policy
     */
    Loaded load(Source source, RequestPolicy policy);

    /** Reads a folder as if it lay in no repository, so that the ignore files above it do not count. */
    Loaded loadAlone(Path folder, RequestPolicy policy);
}
