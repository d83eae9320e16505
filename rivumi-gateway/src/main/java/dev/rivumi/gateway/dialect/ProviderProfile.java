package dev.rivumi.gateway.dialect;

import dev.rivumi.gateway.Model.Protocol;
import java.util.List;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * What a base URL tells about a server of the OpenAI family. All else is found out by {@link RequestAdapter}.
 *
 * @param protocol the one on which its current models take tools
 * @param chatCapField the field that caps the output of Chat Completions
 * @param takesApiKeyHeader whether a key goes in {@code api-key}, and only a JWT as a bearer token
 */
public record ProviderProfile(Protocol protocol, String chatCapField, boolean takesApiKeyHeader) {
    private record Row(Pattern hostAndPath, ProviderProfile provider) {
        Row(String hostAndPath, Protocol protocol, String chatCapField, boolean takesApiKeyHeader) {
            this(Pattern.compile(hostAndPath), new ProviderProfile(protocol, chatCapField, takesApiKeyHeader));
        }
    }

    private static final String AZURE = "[^/]+\\.(azure\\.com|azure\\.us|azure\\.cn|azure-api\\.net)/";

    private static final List<Row> KNOWN = List.of(
            new Row("([^/]+\\.)?api\\.openai\\.com/", Protocol.RESPONSES, "max_completion_tokens", false),
            // Azure serves no Responses below the URL of one deployment.
            new Row(AZURE + "(.*/)?deployments/", Protocol.CHAT_COMPLETIONS, "max_completion_tokens", true),
            new Row(AZURE, Protocol.RESPONSES, "max_completion_tokens", true));

    /** A server that does not take the older cap says so. DeepSeek and Ollama ignore the newer one without a word. */
    private static final ProviderProfile ANY_OTHER =
            new ProviderProfile(Protocol.CHAT_COMPLETIONS, "max_tokens", false);

    /** Returns what is known of the server at a base URL. */
    public static ProviderProfile at(HttpUrl baseUrl) {
        String hostAndPath = baseUrl.host() + baseUrl.encodedPath();
        return KNOWN.stream()
                .filter(row -> row.hostAndPath().matcher(hostAndPath).lookingAt())
                .map(Row::provider)
                .findFirst()
                .orElse(ANY_OTHER);
    }
}
