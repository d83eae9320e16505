package dev.rivumi.cli.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where a value was given.
 *
 * @param label a flag, or a file's name and line
 * @param folder the file's folder; null for a flag
 */
record SettingOrigin(String label, @Nullable Path folder) {
    static SettingOrigin ofFlag(String flag) {
        return new SettingOrigin(flag, null);
    }

    static SettingOrigin ofLine(Path file, int line) {
        return new SettingOrigin(file + ", line " + line, file.toAbsolutePath().getParent());
    }

    boolean isFile() {
        return folder != null;
    }

    IllegalArgumentException refusal(String reason) {
        return refusal("", reason);
    }

    /** A flag says all by itself, so only a file's refusal names the key. */
    IllegalArgumentException refusal(String key, String reason) {
        return new IllegalArgumentException(label + ": " + (isFile() && !key.isEmpty() ? key + ": " : "") + reason);
    }
}
