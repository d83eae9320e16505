package dev.rivumi.config;

import dev.rivumi.config.internal.Quantities;
import dev.rivumi.gateway.Egress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hosts that a sandbox may reach through the proxy, and the caps on these and its routes together.
 *
 * @param hosts Rules such as repo.example.com:8443 or *.example.com. An allowed host is open in both directions.
 * @param maxBytes The most that a run may move, both ways together. The default is 8GB.
 * @param maxConnections The most connections that a run may make. The default is 10,000.
 */
public record EgressSettings(
        @Nullable List<String> hosts,
        @Nullable String maxBytes,
        @Nullable Integer maxConnections) {
    Egress toEgress(SettingPath at) {
        Egress egress = at.fold(Egress.none(), "hosts", hosts, (item, soFar, rule) -> soFar.withHost(rule));
        egress = at.with(egress, "max-bytes", maxBytes, (it, size) -> it.withMaxBytes(Quantities.bytes(size)));
        return at.with(egress, "max-connections", maxConnections, Egress::withMaxConnections);
    }
}
