package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the backends need from this machine. */
final class VmHost {
    /** Never PATH, which may name a folder that a run can write. */
    private static final List<String> SYSTEM_FOLDERS = List.of("/usr/local/bin", "/usr/bin", "/bin");

    private static final Path KVM = Path.of("/dev/kvm");

    private VmHost() {}

    static boolean isSupported() {
        return "Linux".equals(System.getProperty("os.name")) && "amd64".equals(System.getProperty("os.arch"));
    }

    static Path program(String name, @Nullable Path configured, String remedy) throws IOException {
        List<Path> candidates = configured != null
                ? List.of(configured)
                : SYSTEM_FOLDERS.stream().map(folder -> Path.of(folder, name)).toList();
        return candidates.stream()
                .filter(path -> Files.isRegularFile(path) && Files.isExecutable(path))
                .findFirst()
                .orElseThrow(() -> Unavailable.because("There is no " + name + " at " + candidates + ".", remedy))
                .toRealPath();
    }

    static boolean hasKvm() {
        return Files.isReadable(KVM) && Files.isWritable(KVM);
    }

    static long kilohertz() throws IOException {
        return Math.round(1000 * Double.parseDouble(field("/proc/cpuinfo", "cpu MHz\\s*: ([\\d.]+)")));
    }

    /** Reads through a stream that an interrupt does not close, in an encoding that takes any byte. */
    static String read(String file) throws IOException {
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), ISO_8859_1);
        }
    }

    private static String field(String file, String pattern) throws IOException {
        Matcher field = Pattern.compile("(?m)^" + pattern).matcher(read(file));
        if (!field.find()) {
            throw new IOException(file + " has no line like " + pattern);
        }
        return field.group(1);
    }
}
