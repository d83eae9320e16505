package dev.rivumi.config;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.config.internal.Quantities;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.request.RunLimits;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What requests may hold and choose.
 *
 * @param preset The policy that the other keys change.
 * @param checks Further checks that requests may name in every environment.
 * @param checkParameters Names that stand in those checks for any value that matches their pattern.
 * @param defaultSteps The steps of a request that asks for none. The default is 30.
 * @param maxSteps The most steps that a request may ask for. The default is 500.
 * @param defaultWallTime The wall time of a request that asks for none. The default is 10m.
 * @param maxWallTime The most wall time, and the most check time, that a request may ask for. The default is 6h.
 * @param defaultTokens The token budget of a request that asks for none. The default is the most.
 * @param maxTokens The largest token budget that a request may have. By default there is no limit.
 * @param defaultCost The budget of money of a request that asks for none. The default is the most.
 * @param maxCost The largest budget of money that a request may have. Every model then needs prices.
 * @param maxFiles The most files and links in a request. The default is 200,000.
 * @param maxFileBytes The size of the largest file. The default is 128MB.
 * @param maxTotalBytes The size of all files together. The default is 2GB.
 * @param maxRequestBytes The size of a request's JSON. The default is 192MB.
 * @param maxChangedBytes The size of the files that a run adds or modifies, and of its patch. The default is 32MB.
 * @param maxInstructionCharacters The length of an instruction. The default is 100,000.
 * @param maxAllowedPaths The most allowed paths in a request. The default is 1,000.
 * @param maxChecks The most checks in a request. The default is 16.
 * @param textOnly Whether binary files and links are refused.
 */
public record PolicySettings(
        @Nullable Preset preset,
        @Nullable List<String> checks,
        @Nullable Map<String, String> checkParameters,
        @Nullable Integer defaultSteps,
        @Nullable Integer maxSteps,
        @Nullable String defaultWallTime,
        @Nullable String maxWallTime,
        @Nullable Long defaultTokens,
        @Nullable Long maxTokens,
        @Nullable BigDecimal defaultCost,
        @Nullable BigDecimal maxCost,
        @Nullable Integer maxFiles,
        @Nullable String maxFileBytes,
        @Nullable String maxTotalBytes,
        @Nullable String maxRequestBytes,
        @Nullable String maxChangedBytes,
        @Nullable Integer maxInstructionCharacters,
        @Nullable Integer maxAllowedPaths,
        @Nullable Integer maxChecks,
        @Nullable Boolean textOnly) {

    /** The policies to start from. */
    public enum Preset {
        /** For real repositories. */
        DEFAULT,
        /** For small jobs from strangers. */
        NARROW
    }

    RequestPolicy toPolicy(SettingPath at) {
        RequestPolicy start = preset == Preset.NARROW ? RequestPolicy.narrow() : RequestPolicy.defaults();
        RequestPolicy.Builder policy = start.toBuilder();
        AllowedChecks.allow(at, checks, checkParameters, policy::allowCheck, policy::allowCheck);
        setBudgets(policy, at, start.defaultLimits(), start.maxLimits());
        at.set("max-files", maxFiles, policy::maxFiles);
        at.set("max-file-bytes", maxFileBytes, size -> policy.maxFileBytes(Quantities.intBytes(size)));
        at.set("max-total-bytes", maxTotalBytes, size -> policy.maxTotalBytes(Quantities.bytes(size)));
        at.set("max-request-bytes", maxRequestBytes, size -> policy.maxRequestBytes(Quantities.bytes(size)));
        at.set("max-changed-bytes", maxChangedBytes, size -> policy.maxChangedBytes(Quantities.intBytes(size)));
        at.set("max-instruction-characters", maxInstructionCharacters, policy::maxInstructionCharacters);
        at.set("max-allowed-paths", maxAllowedPaths, policy::maxAllowedPaths);
        at.set("max-checks", maxChecks, policy::maxChecks);
        at.set("text-only", textOnly, policy::textOnly);
        return policy.build();
    }

    /** Each most is set first, and lowers its default if it must. A default that is given has to lie within it. */
    private void setBudgets(RequestPolicy.Builder policy, SettingPath at, RunLimits usual, RunLimits highest) {
        at.set("max-steps", maxSteps, most -> policy.steps(Math.min(usual.maxSteps(), most), most));
        at.set(
                "default-steps",
                defaultSteps,
                steps -> policy.steps(steps, requireNonNullElse(maxSteps, highest.maxSteps())));

        Duration longest =
                at.with(highest.wallTime(), "max-wall-time", maxWallTime, (unused, time) -> Quantities.duration(time));
        at.set(
                "max-wall-time",
                longest,
                most -> policy.wallTime(Collections.min(List.of(usual.wallTime(), most)), most));
        at.set("default-wall-time", defaultWallTime, time -> policy.wallTime(Quantities.duration(time), longest));

        at.set("max-tokens", maxTokens, most -> policy.tokens(most, most));
        at.set(
                "default-tokens",
                defaultTokens,
                tokens -> policy.tokens(tokens, at.require("max-tokens", maxTokens, "A default needs a most.")));

        at.set("max-cost", maxCost, most -> policy.cost(most, most));
        at.set(
                "default-cost",
                defaultCost,
                cost -> policy.cost(cost, at.require("max-cost", maxCost, "A default needs a most.")));
    }
}
