package dev.rivumi.runtime.patch;

import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.run.Changes;
import dev.rivumi.run.FileChange;
import dev.rivumi.sandbox.SandboxFile;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files to write into a sandbox's workspace. They are views: no content is copied. */
public final class Staging {
    private Staging() {}

    /** Returns the request's files. */
    public static List<SandboxFile> files(RunRequest request) {
        return files(request, Changes.NONE);
    }

    /** Returns the request's files as they are after the changes. */
    public static List<SandboxFile> files(RunRequest request, Changes changes) {
        Set<String> changed = changes.files().stream().map(FileChange::path).collect(Collectors.toSet());
        Stream<SandboxFile> untouched = request.files().stream()
                .filter(file -> !changed.contains(file.path()))
                .map(Staging::file);
        return Stream.concat(untouched, written(changes).stream()).toList();
    }

    /** Returns the files that the changes add or modify. */
    public static List<SandboxFile> written(Changes changes) {
        return changes.files().stream()
                .filter(change -> !change.deleted())
                .map(change -> SandboxFile.of(change.path(), change.content()).withMode(change.mode()))
                .toList();
    }

    /** Returns the paths that the changes delete. */
    public static List<String> deleted(Changes changes) {
        return changes.files().stream()
                .filter(FileChange::deleted)
                .map(FileChange::path)
                .toList();
    }

    private static SandboxFile file(SourceFile file) {
        return file.linkTarget()
                .map(target -> SandboxFile.link(file.path(), target))
                .orElseGet(() -> SandboxFile.of(file.path(), file.content()).withMode(file.executable() ? 0755 : 0644));
    }
}
