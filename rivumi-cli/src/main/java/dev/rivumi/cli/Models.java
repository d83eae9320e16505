package dev.rivumi.cli;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.gateway.Model;
import java.util.List;

/** The models that the configuration file names, or else the environment variables. */
final class Models {
    private Models() {}

    static List<Model> required(Configuration configuration) {
        List<Model> models = configuration.models();
        if (models.isEmpty()) {
            throw noneConfigured();
        }
        return models;
    }

    static IllegalArgumentException noneConfigured() {
        return new IllegalArgumentException(
                "No model is configured. Set OPENAI_API_KEY and OPENAI_MODEL (and"
                        + " OPENAI_BASE_URL for a compatible server), or the same with ANTHROPIC_, or list models in --config.");
    }
}
