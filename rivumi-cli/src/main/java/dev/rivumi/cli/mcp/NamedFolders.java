package dev.rivumi.cli.mcp;

import dev.rivumi.cli.settings.PrivateFiles;
import dev.rivumi.git.repository.GitRepository;
import dev.rivumi.request.RunRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The folders that the operator lets a client's runs read, by their real paths. */
public final class NamedFolders {
    private final List<Path> roots;
    private final PrivateFiles privateFiles;

    /** @throws IllegalArgumentException if one is no folder, or the store would be written into it */
    public NamedFolders(List<Path> folders, PrivateFiles privateFiles) {
        this.privateFiles = privateFiles;
        roots = folders.stream()
                .map(folder -> realFolder(folder)
                        .orElseThrow(() -> new IllegalArgumentException("--dir " + folder + " is not a folder.")))
                .toList();
        for (Path root : roots) {
            if (privateFiles.storeOverlaps(root)) {
                throw new IllegalArgumentException("The store's folder overlaps " + root
                        + ", which is only to be read. Keep the store elsewhere.");
            }
        }
    }

    /** Gives the request the files of a named folder or of one inside it. A relative path starts at the first. */
    void load(String path, RunRequest.Builder request) {
        // One answer for all that is outside, so that the client cannot learn what exists there.
        Path folder = resolve(path)
                .orElseThrow(() -> new IllegalArgumentException(
                        "That is no folder that this server may read. Give one of these, or a folder inside: " + this));
        requireRepositoryInside(folder);
        request.directory(folder);
        privateFiles.ignoreRules(folder).forEach(request::ignore);
    }

    @Override
    public String toString() {
        return String.join(", ", roots.stream().map(Path::toString).toList());
    }

    private Optional<Path> resolve(String path) {
        try {
            return Optional.of(roots.get(0).resolve(path).normalize())
                    .flatMap(NamedFolders::realFolder)
                    .filter(this::isInside);
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    /** Loading a folder also reads its repository's ignore rules, tags and objects, wherever those are. */
    private void requireRepositoryInside(Path folder) {
        try (GitRepository repository = GitRepository.containing(folder).orElse(null)) {
            if (repository != null
                    && !Stream.concat(
                                    repository.workTree().stream(),
                                    Stream.of(repository.gitFolder(), repository.commonFolder()))
                            .allMatch(this::isInside)) {
                throw new IllegalArgumentException(folder + " belongs to a git repository outside the folders that this"
                        + " server may read. The operator can name that repository's root with --dir.");
            }
        } catch (IOException e) {
            throw new IllegalArgumentException("The git repository of " + folder + " cannot be read.", e);
        }
    }

    private boolean isInside(Path real) {
        return roots.stream().anyMatch(real::startsWith);
    }

    private static Optional<Path> realFolder(Path path) {
        try {
            return Optional.of(path.toRealPath()).filter(Files::isDirectory);
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
