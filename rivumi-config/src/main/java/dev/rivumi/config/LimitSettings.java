package dev.rivumi.config;

import dev.rivumi.config.internal.Quantities;
import dev.rivumi.runtime.Rivumi;
import org.jspecify.annotations.Nullable;

/**
 * What a host takes on.
 *
 * @param maxRunning How many runs this host works on at once. The default is 8.
 * @param maxRunningPerOwner How many runs of one owner may be running, on all hosts together.
 * @param maxQueued How many runs may wait. The default is 100,000.
 * @param maxQueuedPerOwner How many runs of one owner may wait. The default is 10,000.
 * @param maxQueuedBytes The size of the requests of unfinished runs, apart from their files. The default is 4GB.
 * @param maxHeapBytes The heap that running runs may hold for their lists of files. The default is a third of it.
 * @param maxContentBytes The size of the files in the store. The default is 50GB.
 * @param maxSetupCacheBytes The size of the results of set-ups in the store. The default is 10GB.
 * @param maxSavedSandboxBytes The size of the files that one sandbox with a key may save. The default is 5GB.
 * @param maxDownloadCacheBytes The size of the releases that this host keeps for routes. The default is 10GB.
 * @param retryLostRuns How often a run whose host died starts again. The default is never.
 * @param lease How long this host may be paused or without its store before another may take its runs. The default is
 *     20s.
 * @param drainTimeout How long a stop waits for runs before it saves them. The default is 15s.
 */
public record LimitSettings(
        @Nullable Integer maxRunning,
        @Nullable Integer maxRunningPerOwner,
        @Nullable Integer maxQueued,
        @Nullable Integer maxQueuedPerOwner,
        @Nullable String maxQueuedBytes,
        @Nullable String maxHeapBytes,
        @Nullable String maxContentBytes,
        @Nullable String maxSetupCacheBytes,
        @Nullable String maxSavedSandboxBytes,
        @Nullable String maxDownloadCacheBytes,
        @Nullable Integer retryLostRuns,
        @Nullable String lease,
        @Nullable String drainTimeout) {

    void applyTo(Rivumi.Builder builder, SettingPath at) {
        at.set("max-running", maxRunning, builder::maxRunning);
        at.set("max-running-per-owner", maxRunningPerOwner, builder::maxRunningPerOwner);
        at.set("max-queued", maxQueued, builder::maxQueued);
        at.set("max-queued-per-owner", maxQueuedPerOwner, builder::maxQueuedPerOwner);
        at.set("max-queued-bytes", maxQueuedBytes, size -> builder.maxQueuedBytes(Quantities.bytes(size)));
        at.set("max-heap-bytes", maxHeapBytes, size -> builder.maxHeapBytes(Quantities.bytes(size)));
        at.set("max-content-bytes", maxContentBytes, size -> builder.maxContentBytes(Quantities.bytes(size)));
        at.set("max-setup-cache-bytes", maxSetupCacheBytes, size -> builder.maxSetupCacheBytes(Quantities.bytes(size)));
        at.set(
                "max-saved-sandbox-bytes",
                maxSavedSandboxBytes,
                size -> builder.maxSavedSandboxBytes(Quantities.bytes(size)));
        at.set(
                "max-download-cache-bytes",
                maxDownloadCacheBytes,
                size -> builder.maxDownloadCacheBytes(Quantities.bytes(size)));
        at.set("retry-lost-runs", retryLostRuns, builder::retryLostRuns);
        at.set("lease", lease, time -> builder.lease(Quantities.duration(time)));
        at.set("drain-timeout", drainTimeout, time -> builder.drainTimeout(Quantities.duration(time)));
    }
}
