package dev.rivumi.cli.settings;

import dev.rivumi.config.InvalidSettingException;
import dev.rivumi.config.RivumiSettings;
import dev.rivumi.config.StoreSettings;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestValidator;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The operator's settings. Whatever of them is refused is named by its flag, or by its line in the file. */
public final class Configuration {
    private final RivumiSettings settings;
    private final SettingsBinder binder;
    private final Map<String, String> variables;
    private final PrivateFiles privateFiles;

    Configuration(@Nullable Path file, RawSetting root, Map<String, String> variables) {
        this.variables = variables;
        binder = new SettingsBinder(variables);
        settings = binder.bind(root);
        privateFiles = new PrivateFiles(
                Stream.concat(Stream.ofNullable(file), binder.secretFiles().stream())
                        .toList(),
                settings);
    }

    public RivumiSettings settings() {
        return settings;
    }

    public Optional<StoreSettings> store() {
        return Optional.ofNullable(settings.store());
    }

    /** Returns whether runs outlast the process. */
    public boolean keepsRuns() {
        return store().filter(store -> store.folder() != null || store.jdbcUrl() != null)
                .isPresent();
    }

    public PrivateFiles privateFiles() {
        return privateFiles;
    }

    public List<Model> models() {
        return located(() -> settings.toModels(variables));
    }

    /** Returns the models, for a command that cannot do without one. */
    public List<Model> requireModels() {
        List<Model> models = models();
        if (models.isEmpty()) {
            throw new IllegalArgumentException(
                    "No model is configured. Set OPENAI_API_KEY and OPENAI_MODEL (and"
                            + " OPENAI_BASE_URL for a compatible server), or the same with ANTHROPIC_, or list models in --config.");
        }
        return models;
    }

    public RequestValidator validator() {
        return located(() -> settings.toValidator(variables));
    }

    /** Returns a builder with every setting. It has opened nothing yet. */
    public Rivumi.Builder builder() {
        return located(() -> settings.applyTo(Rivumi.builder(), variables, PostgresPool::open));
    }

    /** Returns a builder without the agent, the models and the policy, for a host that only opens sandboxes. */
    public Rivumi.Builder builderWithoutRuns() {
        RivumiSettings rest = new RivumiSettings(
                null,
                null,
                settings.backend(),
                settings.environments(),
                null,
                settings.limits(),
                settings.store(),
                settings.gateway());
        Map<String, String> withoutModels = new HashMap<>(variables);
        Stream.of(Model.Api.values()).forEach(api -> withoutModels.remove(api + "_MODEL"));
        return located(() -> rest.applyTo(Rivumi.builder(), withoutModels, PostgresPool::open));
    }

    /** Returns a host that takes no runs, and deletes none, since it cannot know the store's retention. */
    public Rivumi.Builder reader() {
        return builderWithoutRuns().maxRunning(0).retention(Duration.ofDays(36_500));
    }

    private <T> T located(Supplier<T> use) {
        try {
            return use.get();
        } catch (InvalidSettingException e) {
            throw binder.originOf(e.key()).refusal(e.key(), e.reason());
        }
    }
}
