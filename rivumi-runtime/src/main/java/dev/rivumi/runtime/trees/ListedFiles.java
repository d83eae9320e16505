package dev.rivumi.runtime.trees;

import dev.rivumi.core.internal.Texts;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.sandbox.FileInfo;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the files that a walk of a sandbox found. */
public final class ListedFiles {
    private static final Set<SandboxException.Kind> CAUSED_BY_FILES = Set.of(
            SandboxException.Kind.LIMIT_EXCEEDED, SandboxException.Kind.BAD_PATH, SandboxException.Kind.NOT_FOUND);

    /** Is handed one file at a time. */
    @FunctionalInterface
    public interface Reader<T> {
        void read(FileInfo file, T content) throws IOException;
    }

    private ListedFiles() {}

    /** Streams files whose paths are relative to the folder. None can be longer than the longest was listed as. */
    public static void read(Sandbox sandbox, String folder, List<FileInfo> files, Reader<InputStream> reader) {
        if (files.isEmpty()) {
            return;
        }
        Map<String, FileInfo> byPath = new LinkedHashMap<>();
        files.forEach(file -> byPath.put(folder + "/" + file.path(), file));
        long longest = files.stream().mapToLong(FileInfo::size).max().orElseThrow();
        sandbox.stream(
                byPath.keySet(),
                longest,
                (path, content) -> reader.read(
                        Objects.requireNonNull(byPath.get(path), "The backend read a file that was not asked for."),
                        content));
    }

    /** Copies them into a spool. Caps are held against listed sizes, so each file must still have that size. */
    public static void copy(Sandbox sandbox, String folder, List<FileInfo> files, Spool spool, Reader<Content> reader) {
        read(sandbox, folder, files, (file, in) -> {
            Content content = spool.add(in);
            if (content.size() != file.size()) {
                throw new SandboxException(
                        SandboxException.Kind.BAD_PATH,
                        Texts.quote(file.path()) + " changed while it was being read. Let commands finish first.");
            }
            reader.read(file, content);
        });
    }

    /** Tells a failure that comes of what sandboxed code left behind from a failure of the backend. */
    public static boolean caused(SandboxException failure) {
        return CAUSED_BY_FILES.contains(failure.kind());
    }
}
