package dev.rivumi.sandbox.local.view;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What every sandbox is shown of this host, and what is hidden in it. It holds until the folders change. Thread-safe. */
public final class HostView {
    private static final List<String> ROOT_FOLDERS = List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64");

    private final HostFolders host = new HostFolders();
    private final Map<Path, Path> folders = new LinkedHashMap<>();
    private final SortedMap<String, String> links = new TreeMap<>();
    private final List<Path> files = new ArrayList<>();
    private final List<Path> settings = new ArrayList<>();
    private final Toolchains toolchains;
    private final List<Path> application;

    public HostView() throws IOException {
        for (Path folder : ROOT_FOLDERS.stream().map(Path::of).toList()) {
            if (Files.isSymbolicLink(folder)) {
                links.put(folder.toString(), Files.readSymbolicLink(folder).toString());
            } else if (Files.isDirectory(folder)) {
                folders.put(folder, folder);
            }
        }
        for (Path folder : find(SharedEtc.FOLDERS)) {
            folders.put(folder, folder.toRealPath());
            ToolSettings.in(host, folder).forEach(settings::add);
        }
        for (Path file : find(SharedEtc.FILES)) {
            addFile(file);
        }
        toolchains = Toolchains.find(host);
        toolchains.homes().forEach(home -> ToolSettings.in(host, home).forEach(settings::add));
        find(ToolSettings.FIXED_PATHS).stream()
                .filter(path -> !Files.isDirectory(path) || !host.list(path).isEmpty())
                .flatMap(path -> HostFolders.real(path).stream())
                .forEach(settings::add);
        application = new ApplicationFiles(host, toolchains).filesIn(List.copyOf(folders.values()));
    }

    public boolean isCurrent() {
        return host.isCurrent();
    }

    /** Returns the folders to mount read-only, each with its real path. */
    public Map<Path, Path> folders() {
        return folders;
    }

    /** Returns the links to make, such as /bin, with their targets. */
    public SortedMap<String, String> links() {
        return links;
    }

    /** Returns the files to copy. */
    public List<Path> files() {
        return files;
    }

    /** Returns the homes of the toolchains in use, which are shown even from inside a hidden folder. */
    public Collection<Path> toolchains() {
        return toolchains.inUse();
    }

    /** Returns the real paths to hide in the system's folders, given more of the application's. */
    public List<Path> hiddenInSystem(Collection<Path> more) {
        ApplicationFiles own = new ApplicationFiles(new HostFolders(), toolchains);
        Stream<Path> parts = real(more.stream())
                .filter(path -> folders.values().stream().anyMatch(path::startsWith))
                .flatMap(path -> own.ownPartOf(path).stream());
        return Stream.concat(Stream.concat(settings.stream(), application.stream()), parts)
                .toList();
    }

    /** Returns the real paths to hide in a mount. It was asked for, so little is: state, and a tool's settings. */
    public static List<Path> hiddenInMount(Path source, boolean workspace, Collection<Path> state) {
        Stream<Path> settings = !workspace && Toolchains.isHomeOfKnownTool(source)
                ? ToolSettings.in(new HostFolders(), source)
                : Stream.empty();
        Stream<Path> own = real(Stream.concat(state.stream(), Stream.of(ApplicationFiles.temporaryFolder())));
        return Stream.concat(settings, own).filter(path -> !path.equals(source)).toList();
    }

    private static Stream<Path> real(Stream<Path> paths) {
        return paths.flatMap(path -> HostFolders.real(path).stream());
    }

    private List<Path> find(List<String> patterns) {
        return patterns.stream()
                .flatMap(pattern -> host.find(pattern).stream())
                .distinct()
                .toList();
    }

    /** Under root the copy is made with root's rights, so it takes only what every user may read. */
    private void addFile(Path file) throws IOException {
        host.note(file);
        Path real = file.toRealPath();
        if (Files.isSymbolicLink(file) && real.startsWith("/usr")) {
            links.put(file.toString(), real.toString());
        } else if (Files.isRegularFile(real)
                && Files.getPosixFilePermissions(real).contains(PosixFilePermission.OTHERS_READ)) {
            files.add(file);
        }
    }
}
