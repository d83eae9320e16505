package dev.rivumi.runtime.host;

import dev.rivumi.gateway.GatewayLimits;
import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunListener;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.RunObserver;
import dev.rivumi.runtime.content.ContentLimits;
import dev.rivumi.runtime.store.RunSubmissions;
import dev.rivumi.runtime.store.Store;
import dev.rivumi.token.SigningKey;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** What the builder gathers, with its defaults. A host reads it while it starts, and keeps no reference to it. */
public final class HostSettings {
    public final List<Model> models = new ArrayList<>();
    public final List<RunListener> listeners = new ArrayList<>();
    public final List<RunObserver> observers = new ArrayList<>();
    public final Map<String, Environment> environments = new LinkedHashMap<>(
            Map.of(RequestPolicy.DEFAULT_ENVIRONMENT, Environment.builder().build()));
    public @Nullable Agent agent;
    public Supplier<HostBackend> backend = HostBackend::installed;
    public Supplier<Store> store = () -> Store.temporary(contentLimits());
    public RequestPolicy policy = RequestPolicy.defaults();
    public int maxRunning = 8;
    public int maxRunningPerOwner = Integer.MAX_VALUE;
    public int maxQueued = 100_000;
    public int maxQueuedPerOwner = 10_000;
    public @Nullable Long maxQueuedBytes;
    public long maxHeapBytes = Runtime.getRuntime().maxMemory() / 3;
    public long maxContentBytes = ContentLimits.DEFAULTS.maxBytes();
    public long maxSetupCacheBytes = ContentLimits.DEFAULTS.maxSetupBytes();
    public long maxDownloadCacheBytes = 10L << 30;
    public long maxSavedSandboxBytes = 5L << 30;
    public int retries;
    public @Nullable Long maxTranscriptBytes;
    public Duration retention = Duration.ofDays(30);
    public Duration lease = Duration.ofSeconds(20);
    public Duration drainTimeout = Duration.ofSeconds(15);
    public GatewayLimits gatewayLimits = GatewayLimits.defaults();
    public @Nullable OkHttpClient httpClient;
    public @Nullable InetSocketAddress gatewayAddress;
    public @Nullable SigningKey signingKey;

    public ContentLimits contentLimits() {
        return new ContentLimits(maxContentBytes, maxContentBytes / 2, maxSetupCacheBytes);
    }

    RunSubmissions.Bounds queueBounds() {
        long bytes = maxQueuedBytes != null ? maxQueuedBytes : Math.min(4L << 30, maxContentBytes);
        return new RunSubmissions.Bounds(maxQueued, maxQueuedPerOwner, bytes);
    }
}
