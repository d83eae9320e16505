package dev.rivumi.sandbox.microvm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the backends need from this machine. */
final class VmHost {
    private static final Pattern MEGAHERTZ = Pattern.compile("(?m)^cpu MHz\\s*: ([\\d.]+)");

    private static final Path KVM = Path.of("/dev/kvm");

    private VmHost() {}

    static boolean isSupported() {
        return "Linux".equals(System.getProperty("os.name")) && "amd64".equals(System.getProperty("os.arch"));
    }

    static boolean hasKvm() {
        return Files.isReadable(KVM) && Files.isWritable(KVM);
    }

    static long kilohertz() throws IOException {
        Matcher speed = MEGAHERTZ.matcher(Files.readString(Path.of("/proc/cpuinfo"), ISO_8859_1));
        if (!speed.find()) {
            throw new IOException("/proc/cpuinfo does not give the processor's speed");
        }
        return Math.round(1000 * Double.parseDouble(speed.group(1)));
    }
}
