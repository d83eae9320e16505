package dev.rivumi.config;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.runtime.Rivumi;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where sandboxes run.
 *
 * @param name The backend, such as local, docker or kubernetes. The default is local.
 * @param settings The backend's own settings.
 */
public record BackendSettings(
        @Nullable String name, @Nullable Map<String, String> settings) {
    void applyTo(Rivumi.Builder builder, SettingPath at) {
        if (name != null || settings != null) {
            at.set(
                    "name",
                    requireNonNullElse(name, "local"),
                    named -> builder.backend(named, requireNonNullElse(settings, Map.of())));
        }
    }

    /** Leaves out the settings, one of which may be a key. */
    @Override
    public String toString() {
        return "BackendSettings[" + name + "]";
    }
}
