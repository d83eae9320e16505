package dev.rivumi.request;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;
import static dev.rivumi.request.RequestProblem.DUPLICATE_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.INVALID_FILE_CONTENT;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.SOURCE_FILE_TOO_LARGE;
import static dev.rivumi.request.RequestProblem.SOURCE_TREE_TOO_LARGE;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.LinkRules;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rules for a request's files, applied as each arrives. Content is let go once the request is bound to fail. */
final class FileValidation {
    /**
     * Where a file stands in the request.
     *
     * @param index its position in a list of files, or -1 in a map
     * @param path its path
     */
    record FilePosition(int index, String path) {
        static FilePosition inMap(String path) {
            return new FilePosition(-1, path);
        }
    }

    private final RequestPolicy policy;
    private final ProblemList problems;
    private final String pointer;
    private final String remedy;
    private final List<Entry> files = new ArrayList<>();
    private final List<FilePosition> places = new ArrayList<>();
    private final Map<String, String> linkTargets = new HashMap<>();
    private long count;
    private long totalBytes;

    FileValidation(RequestPolicy policy, ProblemList problems) {
        this(policy, problems, "/files", "Leave some out.");
    }

    private FileValidation(RequestPolicy policy, ProblemList problems, String pointer, String remedy) {
        this.policy = policy;
        this.problems = problems;
        this.pointer = pointer;
        this.remedy = remedy;
    }

    static FileValidation hidden(RequestPolicy policy, ProblemList problems) {
        return new FileValidation(policy, problems, "/hiddenFiles", "Leave some out.");
    }

    static FileValidation ofRepository(RequestPolicy policy, ProblemList problems) {
        return new FileValidation(policy.forRepository(), problems, "/repository", "Ask for less history.");
    }

    /** Returns where these files stand in the request. */
    String pointer() {
        return pointer;
    }

    int maxFileBytes() {
        return policy.maxFileBytes();
    }

    /** Counts one more file, and returns whether there is room for it. */
    boolean admitsAnother() {
        if (++count == policy.maxFiles() + 1L) {
            problems.add(
                    SOURCE_TREE_TOO_LARGE,
                    pointer,
                    "There are more than " + number(policy.maxFiles()) + " files. " + remedy);
        }
        return count <= policy.maxFiles();
    }

    /** Checks files that did not come as JSON. */
    void addAll(List<Entry> entries) {
        for (Entry file : entries) {
            if (admitsAnother()) {
                add(FilePosition.inMap(file.path()), "content", file);
            }
        }
    }

    /** Checks a path, and returns whether it is valid. */
    boolean addPath(FilePosition place) {
        Optional<String> problem = PathRules.problem(place.path());
        if (problem.isPresent()) {
            problems.add(
                    INVALID_SOURCE_PATH,
                    field(place, "path"),
                    "The path " + quote(place.path()) + " " + problem.get() + ".");
            return false;
        }
        places.add(place);
        return true;
    }

    /** Checks a file or link, whose content came in the given member. */
    void add(FilePosition place, String member, Entry file) {
        boolean validPath = addPath(place);
        if (policy.textOnly() && (member.equals("base64") || !file.isText())) {
            problems.add(
                    INVALID_FILE_CONTENT,
                    field(place, member),
                    quote(file.path()) + " is not given as text, and this host admits no binary files or links.");
        } else if (file.isLink()) {
            String target = file.linkTarget();
            Optional<String> problem =
                    policy.portableOnly() ? LinkRules.targetProblem(target) : LinkRules.spellingProblem(target);
            if (problem.isPresent()) {
                refuseLink(place, "has the target " + quote(target) + ", which " + problem.get());
            } else if (validPath && policy.portableOnly()) {
                linkTargets.put(file.path(), target);
            }
        } else if (file.size() > policy.maxFileBytes()) {
            problems.add(SOURCE_FILE_TOO_LARGE, field(place, member), tooLarge(quote(file.path())));
        } else {
            addBytes(file.size());
        }
        if (problems.any()) {
            files.clear();
        } else {
            files.add(file);
        }
    }

    /** Notes what is wrong with a member of a file, and checks its path all the same. */
    void refuse(FilePosition place, String member, String code, String message) {
        addPath(place);
        problems.add(code, field(place, member), message);
    }

    String tooLarge(String subject) {
        return subject + " is larger than " + number(policy.maxFileBytes()) + " bytes. Leave it out.";
    }

    boolean isFolder(String path) {
        String prefix = path + "/";
        return places.stream().anyMatch(place -> place.path().startsWith(prefix));
    }

    /** Applies the rules that need every path, and returns the files unless there is a problem. */
    Tree finish() {
        List<String> paths = places.stream().map(FilePosition::path).toList();
        for (PathRules.Collision collision : PathRules.collisions(paths, policy.portableOnly())) {
            problems.add(
                    DUPLICATE_SOURCE_PATH,
                    field(places.get(collision.later()), "path"),
                    collision.message() + ". Rename or remove one.");
        }
        for (FilePosition place : places) {
            if (linkTargets.containsKey(place.path())) {
                LinkRules.problem(place.path(), linkTargets).ifPresent(problem -> refuseLink(place, problem));
            }
        }
        return problems.any() ? Tree.EMPTY : Tree.of(files);
    }

    private String field(FilePosition place, String member) {
        return place.index() < 0 ? Json.pointer(pointer, place.path()) : pointer + "/" + place.index() + "/" + member;
    }

    private void addBytes(long size) {
        if (totalBytes <= policy.maxTotalBytes() && totalBytes + size > policy.maxTotalBytes()) {
            problems.add(
                    SOURCE_TREE_TOO_LARGE,
                    pointer,
                    "The files hold more than " + number(policy.maxTotalBytes()) + " bytes. " + remedy);
        }
        totalBytes += size;
    }

    private void refuseLink(FilePosition place, String problem) {
        problems.add(
                INVALID_SOURCE_PATH,
                field(place, "link"),
                "The link " + quote(place.path()) + " " + problem
                        + ". Point it inside the project or leave it out (in a folder, with .gitignore or ignore(...)).");
    }
}
