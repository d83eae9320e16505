package dev.rivumi.gateway;

import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Reads a model's optional settings from environment variables. */
final class ModelVariables {
    private ModelVariables() {}

    static Model applyTo(Model model, Map<String, String> variables) {
        UnaryOperator<String> value =
                suffix -> variables.getOrDefault(model.api() + suffix, "").strip();
        String url = value.apply("_BASE_URL");
        String plainHost = value.apply("_PLAIN_HTTP_HOST").replaceAll("^\\[|]$", "");
        Model located = url.isEmpty() ? model : model.withBaseUrl(url, plainHost::equalsIgnoreCase);
        Model speaking = with(located, "_PROTOCOL", value, name -> located.withProtocol(protocol(name)));
        return with(speaking, "_PRICES", value, text -> speaking.withPrices(Prices.parse(text)));
    }

    private static Model with(
            Model model, String suffix, UnaryOperator<String> value, Function<String, Model> setting) {
        try {
            return value.apply(suffix).isEmpty() ? model : setting.apply(value.apply(suffix));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(model.api() + suffix + " cannot be used. " + e.getMessage(), e);
        }
    }

    private static Model.Protocol protocol(String name) {
        try {
            return Model.Protocol.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("Give responses, chat_completions or messages.");
        }
    }
}
