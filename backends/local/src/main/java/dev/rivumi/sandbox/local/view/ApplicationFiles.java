package dev.rivumi.sandbox.local.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the files of the application in this JVM, and tells them from the toolchains that they may lie among. */
final class ApplicationFiles {
    private static final Pattern CODE_URL = Pattern.compile("(?:jar:)?(?:file|nested):/*(/[^!]*).*");
    private static final Pattern CODE_FOLDER = Pattern.compile("libs?|bin|jars|classes");
    private static final Pattern OWN_NAME = Pattern.compile("\\.(?!build-id$).*|config|secrets?|data|logs|rivumi.*");
    private static final Pattern LIBRARY =
            Pattern.compile(".*\\.(so(\\..+)?|l?a|o|h(pp)?|jar|py|pth|pm|specs?)|os-release");
    private static final Pattern PREFIX = Pattern.compile("/usr(/local)?");

    private final HostFolders host;
    private final Toolchains toolchains;

    ApplicationFiles(HostFolders host, Toolchains toolchains) {
        this.host = host;
        this.toolchains = toolchains;
    }

    static Path temporaryFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    /** Returns the real paths to hide, of those in the given folders. */
    List<Path> filesIn(List<Path> folders) throws IOException {
        List<Path> files = new ArrayList<>();
        Stream<Path> places = Stream.of("", System.getProperty("user.home"), System.getenv("HOME"))
                .filter(Objects::nonNull)
                .map(Path::of);
        within(folders, Stream.concat(places, Stream.of(temporaryFolder())))
                .forEach(place -> files.addAll(ownPartOf(place)));

        List<Path> code = within(folders, code());
        List<Path> toolsLibraries = code.isEmpty() ? List.of() : toolchains.libraries(host);
        for (Path entry : code) {
            if (!toolchains.contain(entry) && !toolsLibraries.contains(entry)) {
                files.addAll(ownPartOf(entry));
                files.addAll(ownPartOf(installation(entry)));
            }
        }
        return files;
    }

    /** Returns the path itself, or only the application's entries if it is a folder that toolchains need. */
    List<Path> ownPartOf(Path path) {
        boolean shared = Toolchains.isSystemFolder(path) || toolchains.contain(path);
        if (!shared || !Files.isDirectory(path)) {
            return List.of(path);
        }
        return host.list(path).stream()
                .filter(entry -> isOwn(path, entry))
                .flatMap(entry -> HostFolders.real(entry).stream())
                .filter(entry -> !Toolchains.isSystemFolder(entry))
                .toList();
    }

    private boolean isOwn(Path folder, Path entry) {
        String name = HostFolders.name(entry);
        if (toolchains.contain(folder)) {
            return name.startsWith(".");
        }
        if (OWN_NAME.matcher(name).matches()) {
            return true;
        }
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
            return PREFIX.matcher(folder.toString()).matches()
                    && !List.of("man", "ssl").contains(name)
                    && toolchains.homes().stream().noneMatch(home -> home.startsWith(entry));
        }
        return Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)
                && !Files.isExecutable(entry)
                && !LIBRARY.matcher(name).matches();
    }

    /** An application's settings lie beside its jars, or beside the folder that holds them. */
    private static Path installation(Path code) {
        Path folder = Files.isDirectory(code) ? code : Objects.requireNonNull(code.getParent());
        boolean nested = CODE_FOLDER.matcher(HostFolders.name(folder)).matches() && !Toolchains.isSystemFolder(folder);
        return nested ? Objects.requireNonNull(folder.getParent()) : folder;
    }

    /** The class loaders also know what a manifest or a container has added to the two paths. */
    private static Stream<Path> code() throws IOException {
        List<Path> entries = new ArrayList<>();
        for (String property : List.of("java.class.path", "jdk.module.path")) {
            Stream.of(System.getProperty(property, "").split(File.pathSeparator, -1))
                    .map(Path::of)
                    .forEach(entries::add);
        }
        ClassLoader loader =
                Objects.requireNonNullElse(ApplicationFiles.class.getClassLoader(), ClassLoader.getSystemClassLoader());
        for (String resource : List.of("", "META-INF/MANIFEST.MF")) {
            for (URL url : Collections.list(loader.getResources(resource))) {
                Matcher file = CODE_URL.matcher(url.toString());
                if (file.matches()) {
                    entries.add(Path.of(decode(file.group(1))));
                }
            }
        }
        // A jar may be a link from the application's own folder to a shared one.
        return entries.stream()
                .flatMap(entry -> Files.isSymbolicLink(entry) && Files.isRegularFile(entry)
                        ? Stream.of(entry, entry.toAbsolutePath().resolveSibling("."))
                        : Stream.of(entry));
    }

    private static String decode(String path) {
        return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
    }

    private List<Path> within(List<Path> folders, Stream<Path> paths) {
        return paths.distinct()
                .flatMap(path -> host.realOrAwaited(path).stream())
                .filter(path -> folders.stream().anyMatch(path::startsWith))
                .distinct()
                .toList();
    }
}
