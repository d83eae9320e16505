package dev.rivumi.cli.settings;

import dev.rivumi.config.AgentSettings;
import dev.rivumi.config.EnvironmentSettings;
import dev.rivumi.config.RivumiSettings;
import dev.rivumi.config.StoreSettings;
import dev.rivumi.request.RequestProblem;
import dev.rivumi.request.RequestRefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps the configuration file and the files of its secrets out of sandboxes, wherever they lie. */
public final class PrivateFiles {
    private static final String CALLERS_RULE = "ignore(...) leaves out. Stop ignoring it, ask";
    private static final String PRIVATE =
            "no sandbox may see, since it holds this host's configuration, a secret or the store. Ask";

    private final List<Path> files;
    private final Optional<Path> store;

    /** @throws IllegalArgumentException if the settings would mount one of them */
    PrivateFiles(List<Path> files, RivumiSettings settings) {
        this.files = files.stream().map(PrivateFiles::real).toList();
        store = Optional.ofNullable(settings.store()).map(StoreSettings::folder).map(PrivateFiles::real);
        mounted(settings).forEach(this::requireNoneIn);
    }

    /** Refuses a folder that a sandbox would get whole. */
    public void requireNoneIn(Path folder) {
        Path shown = real(folder);
        for (Path file : files) {
            if (file.startsWith(shown)) {
                throw new IllegalArgumentException("Sandboxes would get " + folder + ", and with it " + file
                        + ", which is the operator's alone. Move that file, or name a folder without it.");
            }
        }
    }

    /** Returns whether the store lies in the folder, or the folder in the store. */
    public boolean storeOverlaps(Path folder) {
        return store.filter(at -> at.startsWith(real(folder)) || real(folder).startsWith(at))
                .isPresent();
    }

    /** Returns the rules that leave them, and the store, out of a project. */
    public List<String> ignoreRules(Path project) {
        return pathsIn(project)
                .map(path -> IntStream.range(0, path.getNameCount())
                        .mapToObj(i -> "/" + literally(path.getName(i).toString()))
                        .collect(Collectors.joining()))
                .toList();
    }

    /** The library takes those rules for the caller's, and would tell the caller to drop one. */
    public RequestRefusedException explain(RequestRefusedException refusal, Path project) {
        return new RequestRefusedException(refusal.problems().stream()
                .map(problem -> pathsIn(project).anyMatch(path -> names(problem.message(), path))
                        ? new RequestProblem(
                                problem.code(), problem.message().replace(CALLERS_RULE, PRIVATE), problem.field())
                        : problem)
                .toList());
    }

    private static boolean names(String message, Path path) {
        return message.contains("'" + path + "'") || message.contains("'" + path + "/");
    }

    private Stream<Path> pathsIn(Path project) {
        Path root = real(project);
        return Stream.concat(files.stream(), store.stream())
                .filter(file -> file.startsWith(root) && !file.equals(root))
                .map(root::relativize);
    }

    private static String literally(String name) {
        // A rule is one line, so a line break can only be matched by a wildcard.
        return name.replaceAll("[\\\\*?\\[ ]", "\\\\$0").replaceAll("[\r\n]", "?");
    }

    private static Stream<Path> mounted(RivumiSettings settings) {
        Stream<Path> mounts = Stream.ofNullable(settings.environments())
                .flatMap(named -> named.values().stream())
                .map(EnvironmentSettings::mounts)
                .filter(Objects::nonNull)
                .flatMap(List::stream)
                .flatMap(mount -> Stream.ofNullable(mount.source()));
        return Stream.concat(
                mounts,
                Optional.ofNullable(settings.agent()).map(AgentSettings::installedIn).orElse(List.of()).stream());
    }

    private static Path real(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException missing) {
            // A store's folder may be yet to be made, below a link.
            Path absolute = path.toAbsolutePath();
            Path parent = absolute.getParent();
            return parent == null
                    ? absolute
                    : real(parent).resolve(absolute.getFileName()).normalize();
        }
    }
}
