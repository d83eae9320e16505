package dev.rivumi.gateway;

import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;
import okhttp3.HttpUrl;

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

    private static final int LEAST_OUTPUT_CAP = 16;
    private static final int MAX_NAME_LENGTH = 200;

    private final Api api;
    private final String name;
    private final Supplier<String> key;
    private final HttpUrl baseUrl;
    private final OptionalInt outputCap;
    private final Set<SideDoor> sideDoors;
    private final Set<String> extraFields;

    private Model(
            Api api,
            String name,
            Supplier<String> key,
            HttpUrl baseUrl,
            OptionalInt outputCap,
            Set<SideDoor> sideDoors,
            Set<String> extraFields) {
        this.api = api;
        this.name = name;
        this.key = key;
        this.baseUrl = baseUrl;
        this.outputCap = outputCap;
        this.sideDoors = sideDoors;
        this.extraFields = extraFields;
    }

    /**
     * A model at OpenAI or, after {@link #withBaseUrl}, at any compatible server.
     *
     * @throws IllegalArgumentException if the key or the name is missing
     */
    public static Model openAi(String key, String name) {
        return of(Api.OPENAI, fixedKey(Api.OPENAI, key), name);
    }

    /** As {@link #openAi(String, String)}, asking {@code key} before every call, from any thread, so it can rotate. */
    public static Model openAi(Supplier<String> key, String name) {
        return of(Api.OPENAI, key, name);
    }

    /**
     * A model at Anthropic or, after {@link #withBaseUrl}, at any compatible server.
     *
     * @throws IllegalArgumentException if the key or the name is missing
     */
    public static Model anthropic(String key, String name) {
        return of(Api.ANTHROPIC, fixedKey(Api.ANTHROPIC, key), name);
    }

    /** As {@link #anthropic(String, String)}, asking {@code key} before every call, from any thread. */
    public static Model anthropic(Supplier<String> key, String name) {
        return of(Api.ANTHROPIC, key, name);
    }

    /**
     * The models that {@code OPENAI_MODEL} and {@code ANTHROPIC_MODEL} name, in that order, each with its
     * {@code _API_KEY} and optional {@code _BASE_URL}. Empty if neither is set.
     *
     * @param variables usually {@link System#getenv()}
     * @throws IllegalArgumentException if a named model has no key or an unusable base URL
     */
    public static List<Model> fromEnvironment(Map<String, String> variables) {
        List<Model> models = new ArrayList<>();
        for (Api api : Api.values()) {
            String name = variables.getOrDefault(api + "_MODEL", "");
            if (!name.isBlank()) {
                Model model = of(api, fixedKey(api, variables.getOrDefault(api + "_API_KEY", "")), name);
                String baseUrl = variables.getOrDefault(api + "_BASE_URL", "");
                models.add(baseUrl.isBlank() ? model : model.withBaseUrl(baseUrl));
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
        return new Model(api, name, key, BaseUrls.ofModel(api, url), outputCap, sideDoors, extraFields);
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
        return new Model(api, name, key, baseUrl, OptionalInt.of(tokens), sideDoors, extraFields);
    }

    /** Opens side doors for this model. Each one gives up part of a guarantee; see {@link SideDoor}. */
    public Model allowing(SideDoor... doors) {
        return new Model(api, name, key, baseUrl, outputCap, union(sideDoors, List.of(doors)), extraFields);
    }

    /**
     * Lets through top-level request fields that the gateway does not know, such as a compatible server's own options.
     * Their values are not checked.
     */
    public Model allowingFields(String... fields) {
        return new Model(api, name, key, baseUrl, outputCap, sideDoors, union(extraFields, List.of(fields)));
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
        return baseUrl.uri();
    }

    /** The cap given to {@link #withOutputCap}, if any. */
    public OptionalInt outputCap() {
        return outputCap;
    }

    HttpUrl endpoint(String path) {
        return baseUrl.newBuilder().addPathSegments(path).build();
    }

    /** Asks the supplier. The message of what this throws never holds the key. */
    String currentKey() {
        return Secrets.fetch(key, "The API key for model " + name);
    }

    Set<SideDoor> sideDoors() {
        return sideDoors;
    }

    Set<String> extraFields() {
        return extraFields;
    }

    @Override
    public String toString() {
        return "Model[" + name + ", " + api + ", " + baseUrl.newBuilder().query(null) + "]";
    }

    private static Model of(Api api, Supplier<String> key, String name) {
        String stripped = Objects.requireNonNullElse(name, "").strip();
        if (stripped.isEmpty()
                || stripped.length() > MAX_NAME_LENGTH
                || stripped.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The model's name is missing or malformed. Give the provider's name for "
                    + "it, which is usually kept in " + api + "_MODEL.");
        }
        String home = api == Api.OPENAI ? "https://api.openai.com/v1" : "https://api.anthropic.com/v1";
        return new Model(
                api,
                stripped,
                Objects.requireNonNull(key, "key"),
                HttpUrl.get(home),
                OptionalInt.empty(),
                Set.of(),
                Set.of());
    }

    private static Supplier<String> fixedKey(Api api, String key) {
        // Null is what System.getenv gives for a variable that is not set.
        if (Objects.requireNonNullElse(key, "").isBlank()) {
            throw new IllegalArgumentException("The model has no API key. Set " + api + "_API_KEY or pass the key to "
                    + "Model; for a local server that needs none, any text will do.");
        }
        String checked = Secrets.fetch(() -> key, "The API key (" + api + "_API_KEY)");
        return () -> checked;
    }

    private static <T> Set<T> union(Set<T> some, Collection<T> more) {
        Set<T> all = new HashSet<>(some);
        all.addAll(more);
        return Set.copyOf(all);
    }
}
