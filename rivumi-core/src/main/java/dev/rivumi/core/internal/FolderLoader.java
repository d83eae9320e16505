package dev.rivumi.core.internal;

import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RequestRefusedException;
import dev.rivumi.request.SourceFile;
import java.nio.file.Path;
import java.util.List;

/** Reads a folder for the request builder. The runtime provides it, along with the rest of what knows git. */
public interface FolderLoader {
    /**
     * Returns the folder's files, which the validator has yet to check.
     *
     * @param ignored .gitignore lines for the folder's root, which also leave out tracked files
     * @throws RequestRefusedException if the folder cannot be read or passes the policy's caps
     */
    List<SourceFile> load(Path folder, List<String> ignored, RequestPolicy policy);
}
