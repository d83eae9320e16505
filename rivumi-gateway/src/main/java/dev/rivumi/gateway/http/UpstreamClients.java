package dev.rivumi.gateway.http;

import dev.rivumi.gateway.secrets.SecretPlaceholders;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import okhttp3.Authenticator;
import okhttp3.ConnectionPool;
import okhttp3.CookieJar;
import okhttp3.EventListener;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;

/** The host's HTTP client, made safe for each kind of call that the gateway sends. */
public final class UpstreamClients implements AutoCloseable {
    private static final int IDLE_CONNECTIONS = 64;
    private static final int KEEP_ALIVE_SECONDS = 30;

    private final OkHttpClient services;
    private final OkHttpClient anonymous;

    public UpstreamClients(OkHttpClient host, LimitValues limits) {
        OkHttpClient base = UpstreamSockets.unlessChosenBy(host)
                .connectionPool(new ConnectionPool(IDLE_CONNECTIONS, KEEP_ALIVE_SECONDS, TimeUnit.SECONDS))
                // HTTP/2 would buffer up to 16 MiB for each client that stops reading.
                .protocols(List.of(Protocol.HTTP_1_1))
                .followRedirects(false)
                .followSslRedirects(false)
                .retryOnConnectionFailure(false)
                .authenticator(Authenticator.NONE)
                .cookieJar(CookieJar.NO_COOKIES)
                .cache(null)
                // A listener is shown each request as it is sent, with its secrets.
                .eventListener(EventListener.NONE)
                .callTimeout(Duration.ZERO)
                .readTimeout(limits.idleTimeout())
                .writeTimeout(limits.idleTimeout())
                .build();
        StaleConnections stale = new StaleConnections();
        services = stale.avoidedBy(base.newBuilder()
                        .addNetworkInterceptor(SecretPlaceholders::putSecretsIn)
                        .addNetworkInterceptor(UpstreamSockets::withoutWatchdog))
                .build();
        OkHttpClient.Builder bare = base.newBuilder();
        bare.interceptors().clear();
        bare.networkInterceptors().clear();
        anonymous = stale.avoidedBy(bare).build();
    }

    /** For providers and routes, which the operator named. */
    public OkHttpClient services() {
        return services;
    }

    /** For what a sandbox asks of the proxy. It has none of the host's interceptors, which may add credentials. */
    public OkHttpClient anonymous() {
        return anonymous;
    }

    @Override
    public void close() {
        services.connectionPool().evictAll();
    }
}
