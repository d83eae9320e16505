package dev.rivumi.runtime.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** The scripts for sandboxes that lie in this module's resources. Each is read once. */
public final class BundledScripts {
    private static final Map<String, String> READ = new ConcurrentHashMap<>();

    private BundledScripts() {}

    /** Returns a script by its path below the runtime's package. */
    public static String read(String path) {
        return READ.computeIfAbsent("/dev/rivumi/runtime/" + path, name -> {
            try (InputStream script = Objects.requireNonNull(BundledScripts.class.getResourceAsStream(name), name)) {
                return new String(script.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
