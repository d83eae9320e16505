package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.HostNames;
import dev.rivumi.git.ignore.IgnoreRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Which of one folder's entries git would keep.
 *
 * @param repository the repository that the folder belongs to
 * @param path the folder's path from that repository's root, or else from the loaded folder
 * @param rules the ignore rules in force in it
 * @param ignored whether the folder is itself ignored, so that only tracked files count
 */
record GitView(@Nullable Repository repository, String path, IgnoreRules rules, boolean ignored) {
    /** Returns the view of the folder being loaded, which may lie anywhere inside a repository. */
    static GitView of(Path folder) throws IOException {
        for (Path top = folder; top != null; top = top.getParent()) {
            String path = top.equals(folder)
                    ? ""
                    : new String(HostNames.bytesOf(folder.subpath(top.getNameCount(), folder.getNameCount())), UTF_8);
            Optional<Repository> repository = Repository.at(top, path);
            if (repository.isEmpty()) {
                continue;
            }
            // Anyone could plant a repository in a shared parent such as /tmp, and have it track ignored secrets.
            if (!top.equals(folder) && !Files.getOwner(top.resolve(".git")).equals(Files.getOwner(folder))) {
                break;
            }
            GitView view = ofRoot(top, repository.get(), IgnoreRules.none());
            Path at = top;
            for (int i = top.getNameCount(); i < folder.getNameCount(); i++) {
                at = at.resolve(folder.getName(i));
                view = view.enter(at, new String(HostNames.bytesOf(folder.getName(i)), UTF_8));
            }
            // A project under some other repository's ignored folder is no part of that repository.
            if (!view.ignored || repository.get().tracks(path, true)) {
                return view;
            }
            break;
        }
        return new GitView(null, "", withFileOf(folder, "", IgnoreRules.none()), false);
    }

    boolean keeps(String name, boolean isFolder) throws IOException {
        return !ignores(name, isFolder) || (repository != null && repository.tracks(child(name), isFolder));
    }

    /** Returns the view of a subfolder. A submodule has only its own rules. */
    GitView enter(Path folder, String name) throws IOException {
        if (Files.exists(folder.resolve(".git"), LinkOption.NOFOLLOW_LINKS)) {
            Optional<Repository> nested = Repository.at(folder, "");
            if (nested.isPresent()) {
                return ofRoot(folder, nested.get(), rules.restarted(false));
            }
        }
        return new GitView(repository, child(name), withFileOf(folder, child(name), rules), ignores(name, true));
    }

    private static GitView ofRoot(Path folder, Repository repository, IgnoreRules none) throws IOException {
        return new GitView(repository, "", withFileOf(folder, "", none.with("", repository.exclusions())), false);
    }

    private static IgnoreRules withFileOf(Path folder, String path, IgnoreRules outer) throws IOException {
        byte[] file = Repository.readIfRegular(folder.resolve(IgnoreRules.FILE_NAME));
        return file.length == 0 ? outer : outer.with(path, file);
    }

    private boolean ignores(String name, boolean isFolder) {
        return ignored || rules.ignores(child(name), isFolder);
    }

    private String child(String name) {
        return path.isEmpty() ? name : path + "/" + name;
    }
}
