package dev.rivumi.git.repository;

import dev.rivumi.core.internal.HostPaths;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The variables that tell git where the user's settings are. */
public record GitEnvironment(Map<String, String> variables) {
    private static final Set<String> FALSE = Set.of("", "0", "false", "no", "off");
    private static final Path WORKING_FOLDER = Path.of("").toAbsolutePath();

    public static GitEnvironment ofProcess() {
        return new GitEnvironment(System.getenv());
    }

    /** Returns the file that a setting names, which may start with {@code ~/} or be relative to the folder. */
    public Path locate(Path folder, String path) throws IOException {
        if (!path.startsWith("~")) {
            return HostPaths.locate(folder, path);
        }
        String user = path.substring(1).split("/", 2)[0];
        boolean own = user.isEmpty() || user.equals(System.getProperty("user.name"));
        Path home = own ? home() : HostPaths.locate(home().resolveSibling(""), user);
        return HostPaths.locate(home, "." + path.substring(1 + user.length()));
    }

    /** Returns a file such as {@code ~/.config/git/ignore}. */
    public Path userFile(String name) throws IOException {
        return file("XDG_CONFIG_HOME")
                .orElse(home().resolve(".config"))
                .resolve("git")
                .resolve(name);
    }

    /** Returns the system's and the user's settings files, the weakest first. */
    List<Path> settingsFiles() throws IOException {
        List<Path> files = new ArrayList<>();
        if (FALSE.contains(get("GIT_CONFIG_NOSYSTEM"))) {
            files.add(variables.containsKey("GIT_CONFIG_SYSTEM") ? named("GIT_CONFIG_SYSTEM") : systemSettings());
        }
        files.addAll(
                variables.containsKey("GIT_CONFIG_GLOBAL")
                        ? List.of(named("GIT_CONFIG_GLOBAL"))
                        : List.of(userFile("config"), home().resolve(".gitconfig")));
        return files;
    }

    String get(String name) {
        return variables.getOrDefault(name, "");
    }

    /** Homebrew, conda and Git for Windows keep theirs in an {@code etc} beside the program's folder. */
    private Path systemSettings() {
        for (String folder : get("PATH").split(File.pathSeparator, -1)) {
            if (new File(folder, File.separatorChar == '/' ? "git" : "git.exe").isFile()) {
                Path beside = Path.of(folder).resolveSibling("etc/gitconfig");
                if (beside.isAbsolute() && Files.isRegularFile(beside)) {
                    return beside;
                }
                break;
            }
        }
        return Path.of("/etc/gitconfig");
    }

    private Path home() throws IOException {
        return HostPaths.locate(WORKING_FOLDER, get("HOME").isEmpty() ? System.getProperty("user.home") : get("HOME"));
    }

    private Optional<Path> file(String variable) throws IOException {
        return get(variable).isEmpty() ? Optional.empty() : Optional.of(named(variable));
    }

    private Path named(String variable) throws IOException {
        return HostPaths.locate(WORKING_FOLDER, get(variable));
    }

    /** Gives no variable, because some hold keys. */
    @Override
    public String toString() {
        return "GitEnvironment";
    }
}
