package dev.rivumi.git.load;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.SOURCE_FILE_TOO_LARGE;
import static dev.rivumi.request.RequestProblem.SOURCE_TREE_TOO_LARGE;

import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Holds the names and sizes of files against the policy, before any is read. Past a cap it keeps counting but keeps no
 * more files, so that the refusal can name the largest folders. Thread-safe.
 */
final class PolicyTally<T extends PolicyTally.Candidate> {
    private static final int MAX_OTHER_ENTRIES = 1_000_000;
    private static final int MAX_PROBLEMS = 99;
    private static final String REMEDY =
            " Leave out what the task does not need with ignore(...), or with .gitignore if"
                    + " git does not track it. You can also load a subfolder, or raise the policy's ";

    interface Candidate {
        String path();

        long size();
    }

    private final RequestPolicy policy;
    private final AtomicLong entries = new AtomicLong();
    private final Map<String, List<T>> byFolder = new TreeMap<>();
    private final List<RequestProblem> problems = new ArrayList<>();
    private final FolderSizes counts = new FolderSizes();
    private final FolderSizes sizes = new FolderSizes();

    PolicyTally(RequestPolicy policy) {
        this.policy = policy;
    }

    /** Counts anything that is looked at, also a folder or an ignored file, so that the search itself is bounded. */
    void visit(String folder) {
        long most = (long) policy.maxFiles() + MAX_OTHER_ENTRIES;
        if (entries.incrementAndGet() > most) {
            synchronized (this) {
                String found = "more than " + number(most) + " files and folders; the search ended in " + quote(folder);
                throw tooMuch(found + "." + counts.describeLargest("files") + REMEDY + "maxFiles.");
            }
        }
    }

    /** Returns whether a request can hold the path. A name that is not UTF-8 comes with U+FFFD for what is not. */
    boolean acceptsName(String path, boolean isUtf8) {
        Optional<String> problem = isUtf8 ? PathRules.problem(path) : Optional.of("is not UTF-8");
        problem.ifPresent(cause -> refuse(
                INVALID_SOURCE_PATH,
                path,
                "The path " + quote(path) + " " + cause + ". Rename it, or leave it out with ignore(...)."));
        return problem.isEmpty();
    }

    /** Adds files that all lie in the given folder. */
    synchronized void add(String folder, List<T> files) {
        long bytes = 0;
        for (T file : files) {
            if (file.size() > policy.maxFileBytes()) {
                String cap = " is larger than " + number(policy.maxFileBytes()) + " bytes.";
                refuse(SOURCE_FILE_TOO_LARGE, file.path(), quote(file.path()) + cap + REMEDY + "maxFileBytes.");
            } else {
                bytes += file.size();
            }
        }
        counts.add(folder, files.size());
        sizes.add(folder, bytes);
        if (!files.isEmpty() && counts.total() <= policy.maxFiles()) {
            byFolder.computeIfAbsent(folder, unused -> new ArrayList<>()).addAll(files);
        }
    }

    /**
     * Returns them folder by folder, which leaves little to sort.
     *
     * @throws RequestRefusedException if any file, or all of them together, cannot be taken */
    synchronized List<T> admitted() {
        problems.sort(Comparator.comparing(RequestProblem::field));
        if (counts.total() > policy.maxFiles()) {
            throw tooMuch(over(counts, policy.maxFiles(), "files") + "maxFiles.");
        } else if (sizes.total() > policy.maxTotalBytes()) {
            throw tooMuch(over(sizes, policy.maxTotalBytes(), "bytes") + "maxTotalBytes.");
        } else if (!problems.isEmpty()) {
            throw new RequestRefusedException(problems);
        }
        List<T> admitted = new ArrayList<>();
        byFolder.values().forEach(admitted::addAll);
        return admitted;
    }

    private static String over(FolderSizes found, long cap, String unit) {
        return number(found.total()) + " " + unit + ", and the cap is " + number(cap) + "."
                + found.describeLargest(unit) + REMEDY;
    }

    private synchronized void refuse(String code, String path, String message) {
        if (problems.size() < MAX_PROBLEMS) {
            problems.add(new RequestProblem(code, message, Json.pointer("/files", path)));
        }
    }

    private RequestRefusedException tooMuch(String found) {
        List<RequestProblem> all = new ArrayList<>(problems);
        all.add(0, new RequestProblem(SOURCE_TREE_TOO_LARGE, "The project holds " + found, "/files"));
        return new RequestRefusedException(all);
    }
}
