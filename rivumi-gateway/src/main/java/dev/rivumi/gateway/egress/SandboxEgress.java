package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.http.AttemptId;
import dev.rivumi.gateway.http.Refusal;
import java.util.Optional;
import java.util.function.Consumer;

/** What one sandbox may reach, what it has used, and whom to tell of a denial. */
public record SandboxEgress(
        AttemptId attempt,
        EgressRules rules,
        EgressMeter meter,
        Optional<RouteCache> cache,
        Consumer<Refusal> denials) {}
