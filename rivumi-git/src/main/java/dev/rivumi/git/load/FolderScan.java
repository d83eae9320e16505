package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.ignore.IgnoreRules;
import dev.rivumi.git.repository.GitIndex.Tracked;
import dev.rivumi.git.speed.ParallelWork;
import dev.rivumi.request.RequestPolicy;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.jgit.lib.FileMode;

/** Finds the files that git would add, one level of folders at a time, and reads none of them. */
final class FolderScan {
    private static final int ENTRIES_PER_WORKER = 256;
    private static final int FOLDERS_PER_WORKER = 1;

    /** A file or link, with its path from the loaded folder. */
    record FoundFile(String path, Path file, FileStatus stat, FileMode mode, boolean tracked)
            implements PolicyTally.Candidate {
        @Override
        public long size() {
            return stat.isFile() ? stat.size() : 0;
        }
    }

    record Result(List<FoundFile> files, Collection<String> outsideSparseCheckout, boolean ignoredAny) {}

    private record Folder(String path, Path location, GitView view) {}

    private final CallerRules callerRules;
    private final PolicyTally<FoundFile> tally;
    private final Queue<Folder> nextLevel = new ConcurrentLinkedQueue<>();
    private final Queue<String> outsideSparseCheckout = new ConcurrentLinkedQueue<>();
    private volatile boolean ignoredAny;

    private FolderScan(CallerRules callerRules, RequestPolicy policy) {
        this.callerRules = callerRules;
        this.tally = new PolicyTally<>(policy);
    }

    static Result scan(Path root, GitView view, CallerRules callerRules, RequestPolicy policy) throws IOException {
        FolderScan scan = new FolderScan(callerRules, policy);
        for (List<Folder> level = List.of(new Folder("", root, view));
                !level.isEmpty();
                level = List.copyOf(scan.nextLevel)) {
            scan.nextLevel.clear();
            ParallelWork.run(level, FOLDERS_PER_WORKER, folders -> {
                for (Folder folder; (folder = folders.get()) != null; ) {
                    scan.list(folder);
                }
            });
        }
        return new Result(scan.tally.admitted(), scan.outsideSparseCheckout, scan.ignoredAny);
    }

    private void list(Folder unlisted) throws IOException {
        List<Path> names = new ArrayList<>();
        try (DirectoryStream<Path> listing = Files.newDirectoryStream(unlisted.location())) {
            for (Path entry : listing) {
                tally.visit(unlisted.path());
                names.add(entry.getFileName());
            }
        }
        names.sort(null);
        Folder folder = withOwnRules(unlisted, names);
        ParallelWork.run(names, ENTRIES_PER_WORKER, share -> {
            List<FoundFile> files = new ArrayList<>();
            for (Path name; (name = share.get()) != null; ) {
                visit(folder, name).ifPresent(files::add);
                if (files.size() == ENTRIES_PER_WORKER) {
                    tally.add(folder.path(), files);
                    files.clear();
                }
            }
            tally.add(folder.path(), files);
        });
    }

    private Folder withOwnRules(Folder folder, List<Path> names) throws IOException {
        Path location = folder.location();
        GitView view = folder.view();
        if (names.contains(location.getFileSystem().getPath(".git"))) {
            view = view.orOwnRepository(location);
        }
        if (names.contains(location.getFileSystem().getPath(IgnoreRules.FILE_NAME))) {
            view = view.withIgnoreFileOf(location);
        }
        return new Folder(folder.path(), location, view);
    }

    /** Returns a file that git would add. A folder is put off to the next level. */
    private Optional<FoundFile> visit(Folder folder, Path rawName) throws IOException {
        byte[] nameBytes = HostPaths.bytesOf(rawName);
        String name = new String(nameBytes, UTF_8);
        Path file = folder.location().resolve(rawName);
        FileStatus stat = name.equals(".git") ? null : FileStatus.of(file).orElse(null);
        String path = Entry.pathIn(folder.path(), name);
        if (stat == null) {
            return Optional.empty();
        }
        if (callerRules.leaveOut(path, stat.isFolder())) {
            ignoredAny = true;
            return Optional.empty();
        }
        boolean isUtf8 = name.indexOf('\uFFFD') < 0 || Texts.isText(nameBytes);
        if (stat.isFolder()) {
            GitView view = folder.view().enter(name);
            if (view.isEmpty()) {
                ignoredAny = true;
            } else if (tally.acceptsName(path, isUtf8)) {
                nextLevel.add(new Folder(path, file, view));
            }
            return Optional.empty();
        }
        // Git has no place for a FIFO, socket or device.
        return (stat.isFile() || stat.isLink()
                        ? asGitSees(folder.view(), name, path, file, stat)
                        : Optional.<FoundFile>empty())
                .filter(found -> tally.acceptsName(path, isUtf8));
    }

    private Optional<FoundFile> asGitSees(GitView view, String name, String path, Path file, FileStatus stat)
            throws IOException {
        String inCheckout = view.child(name);
        Optional<Tracked> tracked = view.checkout().tracked(inCheckout);
        if (tracked.isEmpty() && view.ignores(inCheckout, false)) {
            ignoredAny = true;
            return Optional.empty();
        }
        if (tracked.isEmpty() && view.checkout().isOutsideSparseCheckout(inCheckout)) {
            outsideSparseCheckout.add(path);
            return Optional.empty();
        }
        return Optional.of(new FoundFile(path, file, stat, view.checkout().modeOf(stat, tracked), tracked.isPresent()));
    }
}
