package dev.rivumi.gateway.model;

import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.dialect.ApiDialect;
import dev.rivumi.gateway.dialect.CheckedRequest;
import dev.rivumi.gateway.dialect.ProviderQuirks;
import dev.rivumi.gateway.dialect.RequestAdapter;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.OkHttpClient;
import okhttp3.Response;
import okio.Buffer;

/** Sends requests in the form that their server takes, and remembers that form. Thread-safe. */
final class ProviderCalls {
    /** A larger request is not kept for a second try, once its server has served any. */
    private static final int MAX_KEPT_BYTES = 1 << 20;

    private static final int MAX_COMPLAINT_BYTES = 16 << 10;

    private record Endpoint(Model model, ApiDialect dialect) {}

    private final OkHttpClient client;
    private final Map<Endpoint, ProviderQuirks> learned = new ConcurrentHashMap<>();

    ProviderCalls(OkHttpClient client) {
        this.client = ProviderRequest.sendingOnce(client);
    }

    /**
     * Returns the provider's response. It is asked again only after it has refused a parameter, which is not billed.
     *
     * @param memory what the request takes up, which is given back as soon as it will not be sent again
     */
    Response send(ProviderRequest target, String key, CheckedRequest request, long cap, RequestMemory.Lease memory)
            throws IOException {
        Endpoint endpoint = new Endpoint(target.model().model(), request.dialect());
        ProviderQuirks known = learned.get(endpoint);
        RequestAdapter adapter = new RequestAdapter(
                request,
                known != null
                        ? known
                        : ProviderQuirks.assumed(
                                request.dialect(), target.model().provider()),
                cap);
        boolean keep = known == null || request.size() <= MAX_KEPT_BYTES;
        try {
            while (true) {
                Buffer body = adapter.body();
                if (!keep) {
                    request.discard();
                }
                Response response = target.send(client, key, body, keep ? () -> {} : memory::close);
                if (response.isSuccessful() && !adapter.quirks().equals(known)) {
                    learned.put(endpoint, adapter.quirks());
                }
                if (!keep || !isAnswered(response, adapter)) {
                    return response;
                }
                response.close();
            }
        } finally {
            request.discard();
            memory.close();
        }
    }

    private static boolean isAnswered(Response response, RequestAdapter adapter) throws IOException {
        try {
            return (response.code() == 400 || response.code() == 422)
                    && adapter.answers(response.peekBody(MAX_COMPLAINT_BYTES).string());
        } catch (IOException e) {
            response.close();
            throw e;
        }
    }
}
