package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.HostPaths;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.request.SourceFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** The git program, as the judge of what git does, cut off from this machine's settings. */
public final class RealGit {
    private RealGit() {}

    public static String git(Path folder, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("git", "-c", "user.name=t", "-c", "user.email=t@example.com"));
        command.addAll(List.of(arguments));
        return run(folder, command);
    }

    /** Runs a command under the C locale. */
    public static String run(Path folder, List<String> command) throws Exception {
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().put("GIT_CONFIG_NOSYSTEM", "1");
        builder.environment().put("GIT_CEILING_DIRECTORIES", System.getProperty("java.io.tmpdir"));
        builder.environment().put("LC_ALL", "C");
        Process process = builder.start();
        process.getOutputStream().close();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as("%s: %s", command, output).isZero();
        return output;
    }

    /** Runs a main class with this test's class path, under the C locale and in the given heap. */
    public static String java(Path folder, String heap, Class<?> main) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        String classPath = System.getProperty("java.class.path");
        return run(
                folder,
                List.of(
                        java,
                        "-Xmx" + heap,
                        "-XX:+UseSerialGC",
                        "-Duser.home=" + folder,
                        "-cp",
                        classPath,
                        main.getName()));
    }

    public static void write(Path root, String path, String text) throws IOException {
        write(root, List.of(SourceFile.text(path, text)));
    }

    public static void write(Path root, Collection<SourceFile> files) throws IOException {
        write(root, files.stream().map(SourceFile::entry).toArray(Entry[]::new));
    }

    public static void write(Path root, Entry... entries) throws IOException {
        for (Entry entry : entries) {
            Path target = HostPaths.resolve(root, entry.path());
            Files.createDirectories(target.getParent());
            Files.deleteIfExists(target);
            if (entry.isLink()) {
                Files.createSymbolicLink(target, HostPaths.linkTarget(target, entry.linkTarget()));
                continue;
            }
            try (InputStream in = entry.content().open()) {
                Files.copy(in, target);
            }
            Files.setPosixFilePermissions(
                    target, PosixFilePermissions.fromString(entry.executable() ? "rwxr-xr-x" : "rw-r--r--"));
        }
    }
}
