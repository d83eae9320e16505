package dev.rivumi.git.load;

import static dev.rivumi.core.internal.Texts.number;
import static dev.rivumi.core.internal.Texts.quote;
import static dev.rivumi.request.RequestProblem.INVALID_SOURCE_PATH;
import static dev.rivumi.request.RequestProblem.SOURCE_FILE_TOO_LARGE;
import static dev.rivumi.request.RequestProblem.SOURCE_TREE_TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.rivumi.core.internal.HostNames;
import dev.rivumi.core.internal.Json;
import dev.rivumi.core.internal.PathRules;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFileAttributes;
import java.util.ArrayList;
import java.util.List;

/** Finds a folder's files and holds their sizes against the policy, before any is read. */
final class FolderScan {
    private static final int MAX_OTHER_ENTRIES = 1_000_000;
    private static final int MAX_PROBLEMS = 100;
    private static final String REMEDY =
            " Add what the task does not need to .gitignore or, if git tracks it, leave it out with ignore(...).";

    record Found(String path, Path file, BasicFileAttributes attributes) {}

    private final IgnoreRules ignored;
    private final RequestPolicy policy;
    private final Class<? extends BasicFileAttributes> attributeType;
    private final List<Found> found = new ArrayList<>();
    private final List<RequestProblem> problems = new ArrayList<>();
    private long entries;
    private long totalBytes;

    private FolderScan(Path root, List<String> ignored, RequestPolicy policy) {
        this.ignored = IgnoreRules.none().with("", String.join("\n", ignored).getBytes(UTF_8));
        this.policy = policy;
        this.attributeType = root.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? PosixFileAttributes.class
                : BasicFileAttributes.class;
    }

    static List<Found> scan(Path root, List<String> ignored, RequestPolicy policy) throws IOException {
        FolderScan scan = new FolderScan(root, ignored, policy);
        scan.scan(root, "", GitView.of(root));
        if (!scan.problems.isEmpty()) {
            throw new RequestRefusedException(scan.problems);
        }
        return scan.found;
    }

    private void scan(Path folder, String prefix, GitView view) throws IOException {
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
            for (Path entry : listing) {
                if (++entries > (long) policy.maxFiles() + MAX_OTHER_ENTRIES) {
                    throw tooMuch(number(entries - 1) + " entries", prefix);
                }
                visit(entry, prefix, view);
            }
        }
    }

    private void visit(Path entry, String prefix, GitView view) throws IOException {
        byte[] nameBytes = HostNames.bytesOf(entry.getName(entry.getNameCount() - 1));
        String name = new String(nameBytes, UTF_8);
        if (name.equals(".git")) {
            return;
        }
        String path = prefix + name;
        BasicFileAttributes attributes = Files.readAttributes(entry, attributeType, NOFOLLOW_LINKS);
        // Git has no place for a FIFO, socket or device either.
        if (attributes.isOther()
                || ignored.ignores(path, attributes.isDirectory())
                || !view.keeps(name, attributes.isDirectory())) {
            return;
        }
        if (!Texts.isText(ByteBuffer.wrap(nameBytes))) {
            refuse(INVALID_SOURCE_PATH, path, "The name of " + quote(path) + " is not UTF-8. Rename or ignore it.");
        } else if (!attributes.isDirectory()) {
            add(new Found(path, entry, attributes));
        } else if (path.length() > PathRules.MAX_PATH_BYTES) {
            refuse(INVALID_SOURCE_PATH, path, "The folder " + quote(path) + " is nested too deeply." + REMEDY);
        } else {
            scan(entry, path + "/", view.enter(entry, name));
        }
    }

    private void add(Found file) {
        long size = file.attributes().isRegularFile() ? file.attributes().size() : 0;
        if (size > policy.maxFileBytes()) {
            refuse(
                    SOURCE_FILE_TOO_LARGE,
                    file.path(),
                    quote(file.path()) + " is larger than " + number(policy.maxFileBytes()) + " bytes." + REMEDY);
            return;
        }
        found.add(file);
        totalBytes += size;
        if (found.size() > policy.maxFiles()) {
            throw tooMuch(number(policy.maxFiles()) + " files", file.path());
        }
        if (totalBytes > policy.maxTotalBytes()) {
            throw tooMuch(number(policy.maxTotalBytes()) + " bytes", file.path());
        }
    }

    private void refuse(String code, String path, String message) {
        problems.add(new RequestProblem(code, message, Json.pointer("/files", path)));
        if (problems.size() == MAX_PROBLEMS) {
            throw new RequestRefusedException(problems);
        }
    }

    private RequestRefusedException tooMuch(String cap, String path) {
        String message = "The folder holds more than " + cap + "; the cap was passed at " + quote(path) + "." + REMEDY;
        problems.add(0, new RequestProblem(SOURCE_TREE_TOO_LARGE, message, "/files"));
        return new RequestRefusedException(problems);
    }
}
