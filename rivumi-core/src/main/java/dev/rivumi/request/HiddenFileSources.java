package dev.rivumi.request;

import static dev.rivumi.core.internal.Texts.quote;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.tree.Entry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Where a builder's hidden files come from. Nothing is read before they are added to a validation. */
final class HiddenFileSources {
    private final List<Consumer<RequestValidation>> sources = new ArrayList<>();
    private final List<Path> folders = new ArrayList<>();

    void addFiles(Supplier<List<Entry>> files) {
        sources.add(validation -> validation.hiddenFiles.addAll(files.get()));
    }

    void addFolder(Path folder, RepositoryLoader loader) {
        folders.add(folder);
        sources.add(validation -> {
            RepositoryLoader.Loaded loaded = loader.loadAlone(folder, validation.policy);
            if (loaded.files().isEmpty()) {
                throw refusal(folder, "has no files. Give the folder that holds the tests.");
            }
            validation.hiddenFiles.addAll(loaded.files().entries());
            validation.warnings.addAll(loaded.warnings());
        });
    }

    Stream<Consumer<RequestValidation>> sources() {
        return sources.stream();
    }

    /** Returns the .gitignore lines that keep the hidden folders out of a project that holds them. */
    Stream<String> rulesToLeaveOutOf(Path project) {
        // The loader refuses what is not a folder.
        return folders.stream()
                .filter(folder -> Files.isDirectory(folder) && Files.isDirectory(project))
                .flatMap(folder -> ruleFor(folder, project));
    }

    private static Stream<String> ruleFor(Path folder, Path project) {
        try {
            Path hidden = folder.toRealPath();
            Path root = project.toRealPath();
            if (root.startsWith(hidden)) {
                throw refusal(folder, "holds the whole project. Give a folder with only the hidden tests.");
            }
            if (!hidden.startsWith(root)) {
                return Stream.of();
            }
            String path = HostPaths.textOf(root.relativize(hidden));
            return Stream.of("/" + path.replaceAll("[\\\\*?\\[]", "\\\\$0").replace('\n', '?') + "/");
        } catch (IOException e) {
            throw refusal(folder, "cannot be read: " + e + ". Check its permissions.");
        }
    }

    private static RequestRefusedException refusal(Path folder, String problem) {
        return new RequestRefusedException(
                RequestProblem.INVALID_SOURCE_PATH,
                "The hidden folder " + quote(folder.toString()) + " " + problem,
                "/hiddenFiles");
    }
}
