package dev.rivumi.runtime.patch;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.trees.ListedFiles;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Compares a sandbox's workspace with the files that it started with. A file is unchanged only if the backend's
 * copy-on-write layer says so or its bytes have the same digest, because timestamps can be forged.
 */
final class WorkspaceComparison {
    private static final int MAX_NEW_ENTRIES = 50_000;

    private final Sandbox sandbox;
    private final Tree start;
    private final Predicate<String> worthEntering;
    private final Predicate<String> hostMade;
    private final Set<String> entered = new HashSet<>();
    private final Set<String> present = new HashSet<>();
    /** For each folder asked about, whether it or one above it is there and was not looked into. */
    private final Map<String, Boolean> passedOver = new HashMap<>(Map.of("", false));

    private final List<FileInfo> written = new ArrayList<>();
    private final List<FileInfo> sameSize = new ArrayList<>();
    private final List<String> closedFolders = new ArrayList<>();
    private String lastEntered = ".";

    /** @param hostMade picks what is neither read nor listed, such as {@code .git} */
    WorkspaceComparison(Sandbox sandbox, Tree start, Predicate<String> worthEntering, Predicate<String> hostMade) {
        this.sandbox = sandbox;
        this.start = start;
        this.worthEntering = worthEntering;
        this.hostMade = hostMade;
    }

    WorkspaceDifferences differences() {
        List<FileInfo> listing = list();
        Set<String> emptyFolders = new HashSet<>(entered);
        for (FileInfo found : listing) {
            emptyFolders.remove(Entry.parentOf(found.path()));
            classify(found);
        }
        MessageDigest sha256 = Digest.sha256();
        byte[] buffer = new byte[sameSize.isEmpty() ? 0 : 16 << 10];
        ListedFiles.read(sandbox, Sandbox.WORKSPACE, sameSize, (file, in) -> {
            Digest before = start.find(file.path()).orElseThrow().content().digest();
            if (!digest(in, sha256, buffer).equals(before)) {
                written.add(file);
            }
        });
        written.sort(Comparator.comparing(FileInfo::path));
        closedFolders.sort(null);
        return new WorkspaceDifferences(
                written,
                start.entries().stream().filter(this::isDeleted).toList(),
                closedFolders,
                emptyFolders.stream().filter(this::isNewFolder).sorted().toList());
    }

    private List<FileInfo> list() {
        try {
            return sandbox.walkChanges(
                    this::enter, (int) Math.min(Integer.MAX_VALUE, startEntries() + MAX_NEW_ENTRIES));
        } catch (SandboxException e) {
            if (e.kind() != SandboxException.Kind.LIMIT_EXCEEDED) {
                throw e;
            }
            throw new SandboxException(
                    e.kind(),
                    "It has more than " + Texts.number(MAX_NEW_ENTRIES) + " new entries; the last folder entered was "
                            + Texts.quote(lastEntered) + "." + Violations.IF_OUTPUT,
                    e);
        }
    }

    /** Counts files and folders. The entries are sorted, so those of one folder stand together. */
    private long startEntries() {
        long count = start.entries().size();
        String previous = "";
        for (Entry entry : start.entries()) {
            String path = entry.path();
            int slash = path.lastIndexOf('/');
            while (slash >= 0 && !previous.regionMatches(0, path, 0, slash + 1)) {
                count++;
                slash = path.lastIndexOf('/', slash - 1);
            }
            previous = path;
        }
        return count;
    }

    private boolean enter(String folder) {
        PatchCollector.stopIfInterrupted();
        if (hostMade.test(folder) || !worthEntering.test(folder)) {
            return false;
        }
        entered.add(folder);
        lastEntered = folder;
        return true;
    }

    private void classify(FileInfo found) {
        String path = found.path();
        boolean settled = found.unchanged() || hostMade.test(path);
        if (found.type() != FileInfo.Type.FOLDER) {
            present.add(path);
            if (!settled) {
                Optional<Entry> before = start.find(path).filter(entry -> looksTheSame(entry, found));
                if (before.isEmpty()) {
                    written.add(found);
                } else if (found.size() > 0) {
                    sameSize.add(found);
                }
            }
        } else if (!entered.contains(path)) {
            passedOver.put(path, true);
            if (!settled) {
                closedFolders.add(path);
            }
        }
    }

    private static boolean looksTheSame(Entry before, FileInfo found) {
        return before.isLink()
                ? found.linkTarget().equals(Optional.of(before.linkTarget()))
                : before.isFile()
                        && found.type() == FileInfo.Type.FILE
                        && found.size() == before.size()
                        && found.executable() == before.executable();
    }

    private static Digest digest(InputStream in, MessageDigest sha256, byte[] buffer) throws IOException {
        for (int count; (count = in.read(buffer)) >= 0; ) {
            sha256.update(buffer, 0, count);
        }
        return Digest.finish(sha256);
    }

    private boolean isDeleted(Entry entry) {
        return !entry.isFolder() && !isPassedOver(Entry.parentOf(entry.path())) && !present.contains(entry.path());
    }

    private boolean isPassedOver(String folder) {
        Boolean known = passedOver.get(folder);
        if (known == null) {
            known = isPassedOver(Entry.parentOf(folder));
            passedOver.put(folder, known);
        }
        return known;
    }

    private boolean isNewFolder(String folder) {
        return start.below(folder).isEmpty()
                && start.find(folder).filter(Entry::isFolder).isEmpty();
    }
}
