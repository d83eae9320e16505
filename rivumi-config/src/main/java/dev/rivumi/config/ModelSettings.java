package dev.rivumi.config;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.SideDoor;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A model that requests may name.
 *
 * @param name The provider's name for the model.
 * @param api The family of APIs that its server speaks.
 * @param baseUrl A compatible provider or local server: HTTPS, or HTTP on loopback.
 * @param plainHttp Whether the base URL may be plain HTTP to another host, which sends the key in the clear.
 * @param key The API key, written as a placeholder. Without a key or a base URL, OPENAI_API_KEY or ANTHROPIC_API_KEY
 *     holds it.
 * @param keyEnv The name of the variable that holds the API key.
 * @param keyFile The file that holds the API key. It is read for each call.
 * @param protocol The API that the bundled agent and the presets speak.
 * @param prices What a million tokens cost.
 * @param outputCap The most output tokens that one call may ask for. The default is 32,000.
 * @param sideDoors The side doors to open. Each gives up part of a guarantee.
 * @param extraFields Top-level request fields to let through unchecked.
 */
public record ModelSettings(
        @Nullable String name,
        Model.@Nullable Api api,
        @Nullable String baseUrl,
        @Nullable Boolean plainHttp,
        @Nullable Secret key,
        @Nullable String keyEnv,
        @Nullable Path keyFile,
        Model.@Nullable Protocol protocol,
        @Nullable PriceSettings prices,
        @Nullable Integer outputCap,
        @Nullable List<SideDoor> sideDoors,
        @Nullable List<String> extraFields) {

    Model toModel(SettingPath at) {
        String named = at.require("name", name, "Give the provider's name for the model.");
        Model.Api family = at.require("api", api, "Give openai or anthropic.");
        Supplier<String> secret =
                SecretSources.find(at, "key", key, keyEnv, keyFile).orElseGet(() -> usualKey(at, family));
        Model model = at.at("name")
                .get(() -> family == Model.Api.OPENAI ? Model.openAi(secret, named) : Model.anthropic(secret, named));
        model = at.with(
                model,
                "base-url",
                baseUrl,
                Boolean.TRUE.equals(plainHttp) ? Model::withPlainHttpBaseUrl : Model::withBaseUrl);
        model = at.with(model, "protocol", protocol, Model::withProtocol);
        model = at.with(model, "prices", prices, (it, given) -> it.withPrices(given.toPrices(at.at("prices"))));
        model = at.with(model, "output-cap", outputCap, Model::withOutputCap);
        model = at.with(model, "side-doors", sideDoors, (it, doors) -> it.allowing(doors.toArray(SideDoor[]::new)));
        return at.with(model, "extra-fields", extraFields, (it, all) -> it.allowingFields(all.toArray(String[]::new)));
    }

    /** The provider's own key goes to no other server unasked. */
    private Supplier<String> usualKey(SettingPath at, Model.Api family) {
        String variable = family + "_API_KEY";
        String usual = at.variables().getOrDefault(variable, "");
        if (baseUrl != null || usual.isBlank()) {
            throw at.refusal("The model has no API key. " + (baseUrl == null ? "Set " + variable + ", or give" : "Give")
                    + " key-env or key-file. For a server that needs none, any text will do.");
        }
        return () -> usual;
    }

    /** Leaves out the base URL, whose query may hold a secret. */
    @Override
    public String toString() {
        return "ModelSettings[" + name + "]";
    }
}
