package dev.rivumi.config;

import dev.rivumi.sandbox.Mount;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder of this machine that sandboxes may read.
 *
 * @param source Its path on this machine.
 * @param target Its path in the sandbox. The default is the same.
 */
public record MountSettings(@Nullable Path source, @Nullable String target) {
    /** Returns a mount at its own path, so that a path alone can stand for one. Binders find this method by its name. */
    public static MountSettings valueOf(String source) {
        return new MountSettings(Path.of(source), null);
    }

    Mount toMount(SettingPath at) {
        Path path = at.require("source", source, "Give a path of this machine.");
        return target == null ? Mount.readOnly(path) : at.at("target").get(() -> Mount.readOnly(path, target));
    }
}
