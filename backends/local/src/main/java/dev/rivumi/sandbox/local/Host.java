package dev.rivumi.sandbox.local;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What this machine gives every sandbox.
 *
 * @param bwrap the real path of bubblewrap
 * @param toolchain what is mounted read-only at its own path
 * @param links the links in the root, such as /bin, and their targets
 */
record Host(Path bwrap, List<String> toolchain, SortedMap<String, String> links) {
    /** Never PATH, which may name a folder that a run can write. */
    private static final List<String> SYSTEM_FOLDERS = List.of("/usr/local/bin", "/usr/bin", "/bin");

    private static final List<String> ROOT_FOLDERS = List.of("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64");

    /** The parts of /etc that tools need. Maven's settings.xml is not one: it may hold passwords. */
    private static final List<String> CONFIGURATION = List.of(
            "/etc/alternatives",
            "/etc/ld.so.cache",
            "/etc/maven/m2.conf",
            "/etc/maven/logging",
            "/etc/m2.conf",
            "/etc/ssl/certs",
            "/etc/crypto-policies",
            "/etc/pki/ca-trust/extracted",
            "/etc/pki/java",
            "/etc/pki/tls/certs");

    static Host inspect(@Nullable Path configuredBwrap) throws IOException {
        Path bwrap = findBwrap(configuredBwrap);
        List<String> toolchain = new ArrayList<>();
        SortedMap<String, String> links = new TreeMap<>();
        for (String folder : ROOT_FOLDERS) {
            if (Files.isSymbolicLink(Path.of(folder))) {
                links.put(folder, Files.readSymbolicLink(Path.of(folder)).toString());
            } else if (Files.isDirectory(Path.of(folder))) {
                toolchain.add(folder);
            }
        }
        List<String> configuration = new ArrayList<>(CONFIGURATION);
        try (DirectoryStream<Path> jdks = Files.newDirectoryStream(Path.of("/etc"), "java*")) {
            jdks.forEach(jdk -> configuration.add(jdk.toString()));
        }
        configuration.stream()
                .filter(path -> Files.exists(Path.of(path)))
                .sorted()
                .forEach(toolchain::add);
        return new Host(bwrap, List.copyOf(toolchain), links);
    }

    static boolean isLinux() {
        return "Linux".equals(System.getProperty("os.name"));
    }

    /** Returns the effective user of this process. */
    static int uid() throws IOException {
        for (String line : KernelFiles.lines(Path.of("/proc/self/status"))) {
            if (line.startsWith("Uid:")) {
                return Integer.parseUnsignedInt(line.split("\t", -1)[2]);
            }
        }
        throw new IOException("/proc/self/status names no user");
    }

    private static Path findBwrap(@Nullable Path configured) throws IOException {
        Stream<Path> candidates = configured != null
                ? Stream.of(configured)
                : SYSTEM_FOLDERS.stream().map(folder -> Path.of(folder, "bwrap"));
        Path bwrap = candidates
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .orElseThrow(() -> Unavailable.because(
                        "Bubblewrap is not installed: there is no "
                                + (configured != null ? configured : "bwrap in " + SYSTEM_FOLDERS) + ".",
                        "Install it (apt-get install bubblewrap), or name it in the 'bwrap' setting."))
                .toRealPath();
        int self = uid();
        for (Path part = bwrap; part != null; part = part.getParent()) {
            int owner = (int) Files.getAttribute(part, "unix:uid");
            int mode = (int) Files.getAttribute(part, "unix:mode");
            boolean sticky = Files.isDirectory(part) && (mode & 01000) != 0;
            if ((owner != 0 && owner != self) || ((mode & 0002) != 0 && !sticky)) {
                throw Unavailable.because(
                        "Other users can replace " + bwrap + ", because they can write " + part + ".",
                        "Keep bubblewrap where only root or this user can write.");
            }
        }
        return bwrap;
    }
}
