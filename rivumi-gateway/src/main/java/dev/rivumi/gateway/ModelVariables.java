package dev.rivumi.gateway;

import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;

/** Reads a model's optional settings from environment variables. */
final class ModelVariables {
    private final Map<String, String> variables;
    private Model model;

    private ModelVariables(Model model, Map<String, String> variables) {
        this.model = model;
        this.variables = variables;
    }

    static Model applyTo(Model model, Map<String, String> variables) {
        ModelVariables reader = new ModelVariables(model, variables);
        reader.readBaseUrl();
        reader.read("_PROTOCOL", (before, name) -> before.withProtocol(protocol(name)));
        reader.read("_PRICES", (before, text) -> before.withPrices(Prices.parse(text)));
        return reader.model;
    }

    private void readBaseUrl() {
        String url = value("_BASE_URL");
        if (!url.isEmpty()) {
            String allowed = value("_PLAIN_HTTP_HOST").replaceAll("^\\[|]$", "");
            model = model.withBaseUrl(url, allowed::equalsIgnoreCase);
        }
    }

    private void read(String suffix, BiFunction<Model, String, Model> setting) {
        try {
            model = value(suffix).isEmpty() ? model : setting.apply(model, value(suffix));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(model.api() + suffix + " cannot be used. " + e.getMessage(), e);
        }
    }

    private String value(String suffix) {
        return variables.getOrDefault(model.api() + suffix, "").strip();
    }

    private static Model.Protocol protocol(String name) {
        try {
            return Model.Protocol.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Give responses, chat_completions or messages.");
        }
    }
}
