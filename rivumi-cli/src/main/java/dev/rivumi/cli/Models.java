package dev.rivumi.cli;

import dev.rivumi.gateway.Model;
import java.util.List;

/** The models that the environment variables name. */
final class Models {
    private Models() {}

    static List<Model> configured(Terminal terminal) {
        List<Model> models = Model.fromEnvironment(terminal.variables());
        if (models.isEmpty()) {
            throw noneConfigured();
        }
        return models;
    }

    static IllegalArgumentException noneConfigured() {
        return new IllegalArgumentException("No model is configured. Set OPENAI_API_KEY and OPENAI_MODEL (and"
                + " OPENAI_BASE_URL for a compatible server), or the same with ANTHROPIC_.");
    }
}
