package dev.rivumi.request;

import dev.rivumi.core.internal.RepositoryLoader;
import dev.rivumi.core.internal.RepositoryLoader.Loaded;
import dev.rivumi.core.tree.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a builder's files come from. Nothing is read before they are added to a validation. */
final class FileSources {
    final List<String> ignored = new ArrayList<>();
    final HiddenFileSources hidden = new HiddenFileSources();
    int history;

    @Nullable
    String base;

    private final List<Consumer<RequestValidation>> sources = new ArrayList<>();
    private int repositories;

    /** Looked up once, because that searches the whole class path. */
    private static final class Installed {
        static final Optional<RepositoryLoader> LOADER = ServiceLoader.load(
                        RepositoryLoader.class, RepositoryLoader.class.getClassLoader())
                .findFirst();
    }

    void addFiles(Supplier<List<Entry>> files) {
        sources.add(validation -> validation.files.addAll(files.get()));
    }

    void addLoaded(Loaded loaded) {
        sources.add(validation -> add(validation, loaded));
    }

    static RepositoryLoader loader() {
        return Installed.LOADER.orElseThrow(
                () -> new IllegalStateException("Reading a folder or commit needs dev.rivumi:rivumi-git,"
                        + " which rivumi-runtime brings. Add it, or add the files one by one with file(...)."));
    }

    void addRepository(Path location, @Nullable String revision) {
        RepositoryLoader loader = loader();
        repositories++;
        sources.add(validation -> add(
                validation,
                loader.load(
                        new RepositoryLoader.Source(location, revision, rulesFor(location), history, base),
                        validation.policy)));
    }

    void addTo(RequestValidation validation) {
        if ((history > 0 || base != null) && repositories != 1) {
            validation.problems.add(
                    RequestProblem.INVALID_SOURCE_PATH,
                    "/files",
                    "A history or a base needs one repository. Give exactly one directory(...) or commit(...).");
            return;
        }
        for (Consumer<RequestValidation> source :
                Stream.concat(sources.stream(), hidden.sources()).toList()) {
            try {
                source.accept(validation);
            } catch (RequestRefusedException refusal) {
                validation.problems.addAll(refusal);
            }
        }
    }

    /** The hidden folders come last, so that no rule of the caller's brings one back. */
    private List<String> rulesFor(Path project) {
        return Stream.concat(ignored.stream(), hidden.rulesToLeaveOutOf(project))
                .toList();
    }

    private static void add(RequestValidation validation, Loaded loaded) {
        validation.files.addAll(loaded.files().entries());
        validation.warnings.addAll(loaded.warnings());
        if (validation.repository.isEmpty()) {
            validation.repository = loaded.repository();
        }
    }
}
