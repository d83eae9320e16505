package dev.rivumi.gateway.model;

import dev.rivumi.gateway.GatewayEvent;
import dev.rivumi.gateway.Model;
import dev.rivumi.gateway.Settlement;
import dev.rivumi.gateway.http.AttemptId;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Takes what becomes a {@link GatewayEvent}. */
@FunctionalInterface
public interface GatewayEventSink {
    /** A model call that has ended. */
    record EndedCall(Model model, Instant started, Duration duration, Settlement settlement) {}

    void accept(AttemptId attempt, GatewayEvent.Kind kind, String code, String message, @Nullable EndedCall call);
}
