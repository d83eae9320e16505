package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.git.ignore.IgnoreRules;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.jspecify.annotations.Nullable;

/** Gathers git's settings. JGit parses them, but knows no {@code includeIf}, so included files are spliced in here. */
final class GitConfiguration {
    private static final int MAX_DEPTH = 10;
    private static final int MAX_FILES = 1_000;
    private static final int MAX_CHARACTERS = 16 << 20;
    private static final Pattern SECTION_START = Pattern.compile("\n(?=[ \t]*\\[[\\w.-]+(\\]|[ \t]+\"))");
    private static final Pattern INCLUDE = Pattern.compile("(?i)\\s*\\[include");
    private static final String REMOTE_CONDITION = "hasconfig:remote.*.url:";

    private final GitEnvironment environment;
    private final @Nullable RepositoryPaths layout;
    private final List<String> remoteUrls;
    private final StringBuilder text = new StringBuilder();
    private boolean asksForRemotes;
    private int files;

    private GitConfiguration(GitEnvironment environment, @Nullable RepositoryPaths layout, List<String> remoteUrls) {
        this.environment = environment;
        this.layout = layout;
        this.remoteUrls = remoteUrls;
    }

    /** Returns the settings in force in a repository or, given none, outside any. */
    static Config read(GitEnvironment environment, @Nullable RepositoryPaths layout) throws IOException {
        GitConfiguration first = new GitConfiguration(environment, layout, List.of());
        Config config = first.gather();
        if (!first.asksForRemotes) {
            return config;
        }
        List<String> urls = config.getSubsections("remote").stream()
                .flatMap(remote -> Arrays.stream(config.getStringList("remote", remote, "url")))
                .toList();
        return new GitConfiguration(environment, layout, urls).gather();
    }

    private Config gather() throws IOException {
        for (Path file : environment.settingsFiles()) {
            try {
                addFile(file, 0);
            } catch (AccessDeniedException e) {
                // Git passes over these too: a service often runs with another user's HOME.
                if (!file.toString().equals(e.getFile())) {
                    throw e;
                }
            }
        }
        if (layout != null) {
            addFile(layout.commonFolder().resolve("config"), 0);
            Path ofWorkTree = layout.gitFolder().resolve("config.worktree");
            if (Files.exists(ofWorkTree) && all().getBoolean("extensions", "worktreeConfig", false)) {
                addFile(ofWorkTree, 0);
            }
        }
        addText(CommandLineSettings.of(environment), Path.of("GIT_CONFIG_COUNT").toAbsolutePath(), 0);
        return all();
    }

    private void addFile(Path file, int depth) throws IOException {
        if (depth > MAX_DEPTH || ++files > MAX_FILES || text.length() > MAX_CHARACTERS) {
            throw new IOException("git's settings include too many files, or include themselves, at " + file);
        }
        String content = SmallFiles.text(file).replace("\r\n", "\n");
        addText(content.startsWith("\uFEFF") ? content.substring(1) : content, file, depth);
    }

    private void addText(String content, Path file, int depth) throws IOException {
        for (String section : SECTION_START.split(content, -1)) {
            Config parsed = parse(section + "\n", file);
            if (!INCLUDE.matcher(section).lookingAt()) {
                text.append(section).append('\n');
                continue;
            }
            include(parsed.getStringList("include", null, "path"), file, depth);
            for (String condition : parsed.getSubsections("includeIf")) {
                if (holds(condition, file)) {
                    include(parsed.getStringList("includeIf", condition, "path"), file, depth);
                }
            }
        }
    }

    private void include(String[] paths, Path from, int depth) throws IOException {
        for (String path : paths) {
            addFile(environment.locate(from.resolveSibling(""), Objects.toString(path, "")), depth + 1);
        }
    }

    private boolean holds(String condition, Path file) throws IOException {
        String pattern = condition.substring(condition.indexOf(':') + 1) + (condition.endsWith("/") ? "**" : "");
        if (layout == null) {
            return false;
        } else if (condition.startsWith("gitdir:") || condition.startsWith("gitdir/i:")) {
            boolean rooted = pattern.startsWith("/") || pattern.startsWith("~") || pattern.startsWith("./");
            String whole = rooted ? fromRealRoot(pattern, file) : "**/" + pattern;
            return matches(whole, HostPaths.textOf(layout.gitFolder()), condition.startsWith("gitdir/i:"));
        } else if (condition.startsWith("onbranch:")) {
            String head = SmallFiles.text(layout.gitFolder().resolve("HEAD")).strip();
            return matches("ref: refs/heads/" + pattern, head, false);
        } else if (condition.startsWith(REMOTE_CONDITION)) {
            asksForRemotes = true;
            // The slashes after a scheme would read as a folder without a name.
            String url = condition.substring(REMOTE_CONDITION.length()).replace("//", "/");
            return remoteUrls.stream().anyMatch(remote -> matches(url, remote.replace("//", "/"), false));
        }
        return false;
    }

    /** Resolves the folders before a pattern's first wildcard, since the git folder is known by its real path. */
    private String fromRealRoot(String pattern, Path file) throws IOException {
        int rest = pattern.split("[*?\\[]", 2)[0].lastIndexOf('/') + 1;
        Path named = environment.locate(file.resolveSibling(""), pattern.substring(0, rest));
        Path start = Files.exists(named) ? named.toRealPath() : named.normalize();
        return HostPaths.textOf(start).replaceFirst("/?$", "/") + pattern.substring(rest);
    }

    private static boolean matches(String pattern, String path, boolean ignoreCase) {
        return IgnoreRules.none()
                .restarted(ignoreCase)
                .with("", ("/" + pattern.replaceFirst("^/", "")).getBytes(UTF_8))
                .ignores(path.replaceFirst("^/", ""), false);
    }

    private Config all() throws IOException {
        return parse(text.toString(), "the environment");
    }

    private static Config parse(String text, Object origin) throws IOException {
        Config config = new Config();
        try {
            config.fromText(text);
            return config;
        } catch (ConfigInvalidException e) {
            throw new IOException("git's settings in " + origin + " are invalid; try 'git config --list'", e);
        }
    }
}
