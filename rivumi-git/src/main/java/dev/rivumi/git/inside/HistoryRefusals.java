package dev.rivumi.git.inside;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;

import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import org.eclipse.jgit.lib.ObjectId;

/** Why a history or a base cannot be given, each with its remedy. */
final class HistoryRefusals {
    private static final int MAX_COMMITS = 50_000;
    private static final int MAX_OBJECTS = 500_000;
    private static final String ASK_FOR_LESS = "Ask for a shorter history or a nearer base";
    private static final String GO_WITHOUT = "ask for neither history nor base";

    private HistoryRefusals() {}

    static void requireFewCommits(int commits) {
        if (commits > MAX_COMMITS) {
            throw tooMany(MAX_COMMITS, "commits");
        }
    }

    static void requireFewTags(int tags) {
        if (tags > OriginFiles.MAX_LINES) {
            throw tooMany(OriginFiles.MAX_LINES, "tags");
        }
    }

    static void requireFewObjects(int objects) {
        if (objects > MAX_OBJECTS) {
            throw tooMany(MAX_OBJECTS, "versions of files and folders");
        }
    }

    static RequestRefusedException tooLarge(long maxTotalBytes) {
        return new RequestRefusedException(
                RequestProblem.SOURCE_TREE_TOO_LARGE,
                "The files and their history hold more than " + number(maxTotalBytes) + " bytes. " + ASK_FOR_LESS
                        + ", or raise the policy's maxTotalBytes.",
                "/files");
    }

    static RequestRefusedException tooDeep(String path) {
        return invalid(
                "The history holds folders that are nested too deeply, at " + quote(path) + ". " + ASK_FOR_LESS + ".");
    }

    static RequestRefusedException noCommit() {
        return invalid("The repository has no commit yet, so it has no history. Commit first, or " + GO_WITHOUT + ".");
    }

    static RequestRefusedException sha256() {
        return invalid("The history of a SHA-256 repository cannot be read. To run its folder, " + GO_WITHOUT + ".");
    }

    static RequestRefusedException laterBase() {
        return invalid("The base is a later commit than the one that is run, and would reveal what came after it."
                + " Give a base that does not contain that commit, such as its parent.");
    }

    static RequestRefusedException missing(ObjectId id) {
        return invalid("The history needs the object " + id.name() + ", which this clone lacks, as a partial clone"
                + " does. Use a clone that was made without --filter, or " + GO_WITHOUT + ".");
    }

    static RequestRefusedException subfolder(String prefix) {
        return invalid("Real commits hold the whole repository, and not only " + quote(prefix)
                + ". Give the repository's root folder, or " + GO_WITHOUT + ".");
    }

    /** @param why follows "which" */
    static RequestRefusedException reveals(String path, ObjectId commit, String why, String remedy) {
        return invalid("The history would reveal " + quote(path) + " (in commit "
                + commit.abbreviate(12).name() + "), which " + why + ". " + remedy + ", or " + GO_WITHOUT + ".");
    }

    private static RequestRefusedException tooMany(int limit, String things) {
        return new RequestRefusedException(
                RequestProblem.SOURCE_TREE_TOO_LARGE,
                "The history holds more than " + number(limit) + " " + things + ". " + ASK_FOR_LESS + ".",
                "/files");
    }

    private static RequestRefusedException invalid(String message) {
        return new RequestRefusedException(RequestProblem.INVALID_SOURCE_PATH, message, "/files");
    }
}
