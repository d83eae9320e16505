package dev.rivumi.agent.bundled;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Function;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The jar that enters the sandbox. The build makes it from this module's classes, the event decoder and jackson-core, and keeps it as one
 * resource, so it survives shading, nesting and the module path.
 */
public final class EmbeddedJar {
    private static final String REMEDY =
            " Rebuild rivumi-agent with Maven (an IDE's compiler skips this step), and use one version of all modules.";

    private static @Nullable ByteBuffer verified;

    private EmbeddedJar() {}

    /**
     * Returns the jar.
     *
     * @throws IllegalStateException if it is missing, or was not made from the classes that are running
     */
    public static synchronized ByteBuffer bytes() {
        if (verified == null) {
            ClassLoader loader = EmbeddedJar.class.getClassLoader();
            verified = ByteBuffer.wrap(verify(EmbeddedJar.class.getResource("inside.zip"), loader::getResource));
        }
        return verified.asReadOnlyBuffer();
    }

    static byte[] verify(@Nullable URL jar, Function<String, @Nullable URL> runningClasses) {
        if (jar == null) {
            throw new IllegalStateException("The bundled agent's jar is missing from this build." + REMEDY);
        }
        try {
            byte[] bytes = read(jar);
            int classes = 0;
            try (ZipInputStream zip = new ZipInputStream(new ByteArrayInputStream(bytes))) {
                for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                    String name = entry.getName();
                    if (name.contains("/rivumi/") && name.endsWith(".class")) {
                        requireSame(name, zip.readAllBytes(), runningClasses.apply(name), archive(jar));
                        classes++;
                    }
                }
            }
            if (classes == 0) {
                throw new IOException("It holds no classes.");
            }
            return bytes;
        } catch (IOException e) {
            throw new IllegalStateException("The bundled agent's jar is damaged." + REMEDY, e);
        }
    }

    /** One archive is packed in one go, and a shading tool may have rewritten, moved or dropped its classes. */
    private static void requireSame(String name, byte[] embedded, @Nullable URL running, String ownArchive)
            throws IOException {
        boolean packedTogether =
                !ownArchive.isEmpty() && (running == null || archive(running).equals(ownArchive));
        if (!packedTogether && (running == null || !Arrays.equals(embedded, read(running)))) {
            throw new IllegalStateException(
                    "The bundled agent's jar is stale: its " + name + " is not the one that is running." + REMEDY);
        }
    }

    /** Returns the archive that holds a resource, or the empty string for a plain file. */
    private static String archive(URL resource) {
        String url = resource.toString();
        return url.substring(0, Math.max(0, url.lastIndexOf("!/")));
    }

    private static byte[] read(URL resource) throws IOException {
        try (InputStream in = resource.openStream()) {
            return in.readAllBytes();
        }
    }
}
