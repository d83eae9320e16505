package dev.rivumi.gateway.model;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.dialect.ProviderProfile;
import dev.rivumi.gateway.dialect.RequestRules;
import java.util.Optional;
import java.util.function.Supplier;
import okhttp3.HttpUrl;

/** A {@link Model} with the settings that it does not show. What the key's supplier throws never holds the key. */
public record OfferedModel(
        Model model,
        HttpUrl baseUrl,
        ProviderProfile provider,
        Supplier<String> key,
        RequestRules rules,
        Optional<TokenPrices> prices) {

    public HttpUrl endpoint(String path) {
        return baseUrl.newBuilder().addPathSegments(path).build();
    }

    Model.Api api() {
        return model.api();
    }

    @Override
    public String toString() {
        return model.toString();
    }
}
