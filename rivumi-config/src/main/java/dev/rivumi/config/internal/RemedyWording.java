package dev.rivumi.config.internal;

import static java.util.Map.entry;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Puts a message into its reader's terms. The library gives every remedy in Java's, and this replaces them. Immutable.
 *
 * @param terms what stands in for each phrase of the library
 */
public record RemedyWording(Map<String, String> terms) {
    /** The key for each of Java's names that an operator may be told of. */
    public static final RemedyWording AS_KEYS = new RemedyWording(Map.ofEntries(
            entry("Gateway.Builder.model", "models"),
            entry("model(Model.openAi(key, name))", "models"),
            entry("Model.openAi", "api: openai"),
            entry("Model.anthropic", "api: anthropic"),
            entry("Model.withPlainHttpBaseUrl", "models.plain-http"),
            entry("Model.withPrices", "models.prices"),
            entry("Model.allowingFields", "models.extra-fields"),
            entry("Model.allowing", "models.side-doors"),
            entry("installedIn", "agent.installed-in"),
            entry("Placement.BESIDE", "agent.placement: beside"),
            entry("backend(name)", "backend.name"),
            entry("memoryBytes in the environment", "environments.NAME.memory"),
            entry("diskBytes in the environment", "environments.NAME.disk"),
            entry("maxWarmAge", "environments.NAME.max-warm-age"),
            entry("Egress.withRoute", "environments.NAME.routes"),
            entry("withHeader", "environments.NAME.routes.header"),
            entry("Route.allowingWrites()", "environments.NAME.routes.writable"),
            entry("Egress.withHost", "environments.NAME.egress.hosts"),
            entry("Egress.withMaxBytes", "environments.NAME.egress.max-bytes"),
            entry("Egress.withMaxConnections", "environments.NAME.egress.max-connections"),
            entry("Setup.withInputs", "environments.NAME.setup.inputs"),
            entry("Setup.withTimeout", "environments.NAME.setup.timeout"),
            entry("Service.withReadinessCheck", "environments.NAME.services.readiness-check"),
            entry("Service.withTimeout", "environments.NAME.services.timeout"),
            entry("maxFiles", "policy.max-files"),
            entry("maxFileBytes", "policy.max-file-bytes"),
            entry("maxTotalBytes", "policy.max-total-bytes"),
            entry("maxChangedBytes", "policy.max-changed-bytes"),
            entry("drainTimeout", "limits.drain-timeout"),
            entry("maxQueuedBytes", "limits.max-queued-bytes"),
            entry("maxContentBytes", "limits.max-content-bytes"),
            entry("maxSavedSandboxBytes", "limits.max-saved-sandbox-bytes"),
            entry("maxSetupCacheBytes", "limits.max-setup-cache-bytes"),
            entry("GatewayLimits.withMaxRequestBytes", "gateway.max-request-bytes"),
            entry("GatewayLimits.withMaxConnectionsPerRun", "gateway.max-connections-per-run")));

    // What is quoted, or is part of a path or a longer name, is the user's own text.
    private static final String QUOTED = "(?<!\\w)'[^']*+'";
    private static final String BEFORE = "(?<![\\w./:#-])";
    private static final String ARGUMENT = "(?:\\((?:\"([^\"]*+)\"|SideDoor\\.(\\w++))\\))?";
    private static final String AFTER = "(?![\\w/]|\\.\\w)";

    public RemedyWording {
        terms = Map.copyOf(terms);
    }

    /** Returns a copy with these terms too, in place of any that it has for the same phrases. */
    public RemedyWording with(Map<String, String> more) {
        Map<String, String> all = new LinkedHashMap<>(terms);
        all.putAll(more);
        return new RemedyWording(all);
    }

    /** Replaces each phrase. The argument of a method follows its term. */
    public String reword(String message) {
        String phrases = terms.keySet().stream()
                .sorted(Comparator.comparingInt(String::length).reversed())
                .map(Pattern::quote)
                .collect(Collectors.joining("|"));
        return Pattern.compile(QUOTED + "|" + BEFORE + "(" + phrases + ")" + ARGUMENT + AFTER)
                .matcher(message)
                .replaceAll(found -> Matcher.quoteReplacement(found.group(1) == null ? found.group() : termFor(found)));
    }

    private String termFor(MatchResult found) {
        String term = terms.get(found.group(1));
        if (found.group(2) != null) {
            return term + " '" + found.group(2) + "'";
        }
        return term
                + (found.group(3) == null
                        ? ""
                        : " '" + found.group(3).toLowerCase(Locale.ROOT).replace('_', '-') + "'");
    }
}
