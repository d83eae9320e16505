package dev.rivumi.gateway;

import dev.rivumi.gateway.dialect.ProviderProfile;
import dev.rivumi.gateway.dialect.RequestRules;
import dev.rivumi.gateway.model.OfferedModel;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * A model that the operator offers: its name, where it is served, and the key that pays for it. Immutable; each
 * {@code with} and {@code allowing} method returns a changed copy.
 */
public final class Model {
    /** The family of APIs that a provider speaks. */
    public enum Api {
        /** Chat Completions and Responses, from OpenAI or any compatible server. */
        OPENAI,
        /** Messages, from Anthropic or any compatible server. */
        ANTHROPIC
    }

    /** One API of a family. */
    public enum Protocol {
        /** OpenAI's Chat Completions, which nearly every compatible server has. */
        CHAT_COMPLETIONS,
        /** OpenAI's Responses, without which its current models take no tools. */
        RESPONSES,
        /** Anthropic's Messages. */
        MESSAGES
    }

    private static final int LEAST_OUTPUT_CAP = 16;

    /** Changed only before the model that holds it is made. */
    private static final class Options {
        HttpUrl baseUrl;
        OptionalInt outputCap = OptionalInt.empty();
        Set<SideDoor> sideDoors = Set.of();
        Set<String> extraFields = Set.of();

        @Nullable
        Protocol protocol;

        @Nullable
        Prices prices;

        Options(HttpUrl baseUrl) {
            this.baseUrl = baseUrl;
        }

        Options copy() {
            Options copy = new Options(baseUrl);
            copy.outputCap = outputCap;
            copy.sideDoors = sideDoors;
            copy.extraFields = extraFields;
            copy.protocol = protocol;
            copy.prices = prices;
            return copy;
        }
    }

    private final Api api;
    private final String name;
    private final Supplier<String> key;
    private final Options options;
    private final ProviderProfile provider;

    private Model(Api api, String name, Supplier<String> key, Options options) {
        this.api = api;
        this.name = name;
        this.key = key;
        this.options = options;
        this.provider = ProviderProfile.at(options.baseUrl);
    }

    /**
     * A model at OpenAI or, after {@link #withBaseUrl}, at any compatible server.
     *
     * @throws IllegalArgumentException if the key or the name is missing, or they seem to be swapped
     */
    public static Model openAi(String key, String name) {
        return withFixedKey(Api.OPENAI, key, name);
    }

    /** As {@link #openAi(String, String)}, asking {@code key} before every call, from any thread, so it can rotate. */
    public static Model openAi(Supplier<String> key, String name) {
        return of(Api.OPENAI, key, name);
    }

    /**
     * A model at Anthropic or, after {@link #withBaseUrl}, at any compatible server.
     *
     * @throws IllegalArgumentException if the key or the name is missing, or they seem to be swapped
     */
    public static Model anthropic(String key, String name) {
        return withFixedKey(Api.ANTHROPIC, key, name);
    }

    /** As {@link #anthropic(String, String)}, asking {@code key} before every call, from any thread. */
    public static Model anthropic(Supplier<String> key, String name) {
        return of(Api.ANTHROPIC, key, name);
    }

    /**
     * The models that {@code OPENAI_MODEL} and {@code ANTHROPIC_MODEL} name, in that order, each with its
     * {@code _API_KEY} and the optional {@code _BASE_URL}, {@code _PLAIN_HTTP_HOST}, {@code _PROTOCOL} and
     * {@code _PRICES}. Empty if neither is set.
     *
     * @param variables usually {@link System#getenv()}
     * @throws IllegalArgumentException if a named model has no key or an unusable setting
     */
    public static List<Model> fromEnvironment(Map<String, String> variables) {
        List<Model> models = new ArrayList<>();
        for (Api api : Api.values()) {
            String name = variables.getOrDefault(api + "_MODEL", "");
            if (!name.isBlank()) {
                Model model = withFixedKey(api, variables.getOrDefault(api + "_API_KEY", ""), name);
                models.add(ModelVariables.applyTo(model, variables));
            }
        }
        return List.copyOf(models);
    }

    /**
     * Where the model is served: HTTPS, or HTTP on loopback. Takes what the official SDKs take, with or without
     * {@code /v1} or a final slash, and also a whole endpoint such as {@code .../v1/chat/completions}.
     *
     * @throws IllegalArgumentException if it is no such URL
     */
    public Model withBaseUrl(String url) {
        return withBaseUrl(url, host -> false);
    }

    Model withBaseUrl(String url, Predicate<String> mayBePlain) {
        return with(changed -> changed.baseUrl = BaseUrls.ofModel(api, url, mayBePlain));
    }

    /**
     * As {@link #withBaseUrl(String)}, and allows plain HTTP to this URL's host, such as a server in the same cluster. The key,
     * the prompts and the replies then cross that network in the clear.
     */
    public Model withPlainHttpBaseUrl(String url) {
        return withBaseUrl(url, host -> true);
    }

    /**
     * Chooses the API that the bundled agent and the presets speak. The gateway serves the whole family regardless.
     *
     * @throws IllegalArgumentException if it is not of this model's family
     */
    public Model withProtocol(Protocol protocol) {
        if ((Objects.requireNonNull(protocol, "protocol") == Protocol.MESSAGES) != (api == Api.ANTHROPIC)) {
            throw new IllegalArgumentException("A model of the " + api + " family does not speak " + protocol
                    + ". Use Model.anthropic for MESSAGES, and Model.openAi for the others.");
        }
        return with(changed -> changed.protocol = protocol);
    }

    /** Gives the model's prices, so that its calls have a cost, which a budget can limit. */
    public Model withPrices(Prices prices) {
        return with(changed -> changed.prices = Objects.requireNonNull(prices, "prices"));
    }

    /**
     * The most output tokens that one call may ask for. Larger requests are lowered to it, and it is added to those
     * that name none. Unless set it is 32,000, and a Chat Completions request without a cap gets 16,384, which older
     * models accept too.
     */
    public Model withOutputCap(int tokens) {
        if (tokens < LEAST_OUTPUT_CAP) {
            throw new IllegalArgumentException("An output cap must be at least 16 tokens, the least that APIs take.");
        }
        return with(changed -> changed.outputCap = OptionalInt.of(tokens));
    }

    /** Opens side doors for this model. Each one gives up part of a guarantee; see {@link SideDoor}. */
    public Model allowing(SideDoor... doors) {
        return with(changed -> changed.sideDoors = union(options.sideDoors, List.of(doors)));
    }

    /**
     * Lets through top-level request fields that the gateway does not know, such as a compatible server's own options.
     * Their values are not checked.
     */
    public Model allowingFields(String... fields) {
        return with(changed -> changed.extraFields = union(options.extraFields, List.of(fields)));
    }

    /** The provider's name for the model, which a run's token and requests must carry. */
    public String name() {
        return name;
    }

    /** The family of APIs that the model is served by. */
    public Api api() {
        return api;
    }

    /** The URL to which an endpoint such as {@code chat/completions} is added. */
    public URI baseUrl() {
        return options.baseUrl.uri();
    }

    /**
     * The API that an agent should speak. Unless one was chosen, that is Responses at OpenAI's own service and at
     * Azure, and Chat Completions at any other server of that family.
     */
    public Protocol protocol() {
        return Objects.requireNonNullElse(
                options.protocol, api == Api.ANTHROPIC ? Protocol.MESSAGES : provider.protocol());
    }

    /** The prices given to {@link #withPrices}, if any. */
    public Optional<Prices> prices() {
        return Optional.ofNullable(options.prices);
    }

    OfferedModel values() {
        return new OfferedModel(
                this,
                options.baseUrl,
                provider,
                () -> SecretSuppliers.fetch(key, "The API key for model " + name),
                new RequestRules(name, options.outputCap, options.sideDoors, options.extraFields),
                prices().map(prices -> prices.values));
    }

    @Override
    public String toString() {
        return "Model[" + name + ", " + api + ", "
                + options.baseUrl.newBuilder().query(null) + "]";
    }

    private Model with(Consumer<Options> change) {
        Options changed = options.copy();
        change.accept(changed);
        return new Model(api, name, key, changed);
    }

    private static Model of(Api api, Supplier<String> key, String name) {
        String home = api == Api.OPENAI ? "https://api.openai.com/v1" : "https://api.anthropic.com/v1";
        return new Model(
                api, ModelNames.checked(api, name), Objects.requireNonNull(key, "key"), new Options(HttpUrl.get(home)));
    }

    private static Model withFixedKey(Api api, String key, String name) {
        // Null is what System.getenv gives for a variable that is not set.
        if (Objects.requireNonNullElse(key, "").isBlank()) {
            throw new IllegalArgumentException("The model has no API key. Set " + api + "_API_KEY or pass the key to "
                    + "Model; for a local server that needs none, any text will do.");
        }
        String checked = SecretSuppliers.fetch(() -> key, "The API key (" + api + "_API_KEY)");
        Model model = of(api, () -> checked, name);
        ModelNames.requireInOrder(api, checked, model.name);
        return model;
    }

    private static <T> Set<T> union(Set<T> some, Collection<T> more) {
        Set<T> all = new HashSet<>(some);
        all.addAll(more);
        return Set.copyOf(all);
    }
}
