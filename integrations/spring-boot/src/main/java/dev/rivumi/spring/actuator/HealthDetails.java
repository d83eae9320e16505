package dev.rivumi.spring.actuator;

import dev.rivumi.run.Health;
import java.util.LinkedHashMap;
import java.util.Map;

/** What the health indicators of both generations of Boot show. */
final class HealthDetails {
    private HealthDetails() {}

    static String statusOf(Health health) {
        return health.isUp() ? "UP" : "DOWN";
    }

    static Map<String, Object> of(Health health) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("running", health.running());
        details.put("queued", health.queued());
        health.cause().ifPresent(cause -> details.put("cause", cause));
        return details;
    }
}
