package dev.rivumi.git.inside;

import java.util.Set;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;

/** A repository's tags. */
final class Tags {
    private static final int MAX_NAME_LENGTH = 255;

    /** Git would take a tag of one of these names for the branch. */
    private static final Set<String> RESERVED = Set.of(Refs.MAIN, Refs.BASE, Constants.HEAD);

    private Tags() {}

    static boolean isUsable(String name) {
        return name.length() <= MAX_NAME_LENGTH
                && !RESERVED.contains(name)
                && Repository.isValidRefName(Constants.R_TAGS + name);
    }
}
