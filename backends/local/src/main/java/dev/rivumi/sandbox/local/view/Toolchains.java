package dev.rivumi.sandbox.local.view;

import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Where tools are installed. A home is the real path of a folder that has a {@code bin}.
 *
 * @param homes every one that was found, which may be an application's too
 * @param inUse those that are surely toolchains: this JVM's, and those of well-known programs on the usual PATH
 */
record Toolchains(Set<Path> homes, Set<Path> inUse) {
    private static final List<String> PROGRAMS = List.of(
            "java", "mvn", "gradle", "ant", "sbt", "groovy", "node", "npm", "python3", "conda", "git", "go", "ruby");

    /** The folders that all software shares. */
    private static final Pattern SYSTEM = Pattern.compile("(/usr(/local)?)?"
            + "(/(s?bin|lib(32|64|exec)?|share|include|games))?"
            + "(/(java|jvm|node_modules|nodejs|gcc|git-core|perl[^/]*|[^/]+-linux-[^/]+"
            + "|python[0-9.]*(/(site|dist)-packages)?))?/?");

    private static final Pattern PARTS =
            Pattern.compile("|bin|lib.*|boot|conf|include|jmods|jre|node_modules|pkg|share");

    private static final List<String> SHELVES =
            List.of("/usr", "/usr/java", "/usr/lib", "/usr/lib/jvm", "/usr/lib64", "/usr/libexec", "/usr/share");

    /** Version managers nest their tools, as in /usr/local/share/nvm/versions/node/v20. */
    private static final int LOCAL_DEPTH = 5;

    private static final Pattern HOLDS_NO_HOME = Pattern.compile(
            "s?bin|etc|src|include|man|doc|fonts|locale|icons|sgml|xml|ca-certificates|(python|perl)[0-9.]+");

    private static final int MAX_ENTRIES_SEARCHED = 100;

    static Toolchains find(HostFolders host) {
        Set<Path> inUse = new TreeSet<>();
        HostFolders.real(Path.of(System.getProperty("java.home"))).ifPresent(inUse::add);
        for (Path programs : List.of(Path.of("/usr/local/bin"), Path.of("/usr/bin"))) {
            host.note(programs);
            PROGRAMS.stream()
                    .flatMap(program -> HostFolders.real(programs.resolve(program)).stream())
                    .map(Path::getParent)
                    .filter(folder -> folder != null && folder.endsWith("bin"))
                    .map(Path::getParent)
                    .filter(Objects::nonNull)
                    .forEach(inUse::add);
        }
        Set<Path> homes = new TreeSet<>(inUse);
        homes.add(Path.of("/usr"));
        SHELVES.forEach(shelf -> search(host, Path.of(shelf), 1, homes));
        search(host, Path.of("/usr/local"), LOCAL_DEPTH, homes);
        inUse.removeIf(Toolchains::isSystemFolder);
        return new Toolchains(homes, inUse);
    }

    static boolean isSystemFolder(Path folder) {
        return SYSTEM.matcher(folder.toString()).matches();
    }

    static boolean isHomeOfKnownTool(Path folder) {
        Path bin = folder.resolve("bin");
        return Files.isDirectory(bin) && PROGRAMS.stream().map(bin::resolve).anyMatch(Files::exists);
    }

    /** Returns whether it is a home in use, or lies in one of the folders that tools are made of. */
    boolean contain(Path path) {
        return inUse.stream()
                .filter(path::startsWith)
                .anyMatch(home -> PARTS.matcher(home.relativize(path).getName(0).toString())
                        .matches());
    }

    /** Returns the libraries that they link to, as Debian's Maven does to those in /usr/share/java. */
    List<Path> libraries(HostFolders host) {
        return inUse.stream()
                .flatMap(home -> Stream.of("boot", "lib", "lib/plugins").map(home::resolve))
                .flatMap(folder -> host.list(folder).stream())
                .flatMap(library -> HostFolders.real(library).stream())
                .toList();
    }

    private static void search(HostFolders host, Path folder, int depth, Set<Path> homes) {
        List<Path> entries = host.list(folder);
        for (Path entry : entries) {
            if (!Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
                continue;
            }
            boolean isHome = Files.isDirectory(entry.resolve("bin"));
            if (isHome) {
                homes.add(entry);
            }
            if (depth > 1
                    && entries.size() <= MAX_ENTRIES_SEARCHED
                    && !HOLDS_NO_HOME.matcher(HostFolders.name(entry)).matches()) {
                if (!isHome) {
                    search(host, entry, depth - 1, homes);
                } else {
                    Stream.of("versions", "candidates", "envs")
                            .forEach(managed -> search(host, entry.resolve(managed), 2, homes));
                }
            }
        }
    }
}
