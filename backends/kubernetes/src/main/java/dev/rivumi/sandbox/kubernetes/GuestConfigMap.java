package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import dev.rivumi.sandbox.guest.Guest;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;

/** The ConfigMap that brings this build's guest into pods, so that an image needs nothing of ours and not even a shell. */
final class GuestConfigMap {
    static final String KEY = "guest";

    private final ConfigMap wanted;

    GuestConfigMap(String architecture) {
        byte[] guest = Guest.binary(architecture);
        wanted = new ConfigMapBuilder()
                .withNewMetadata()
                // By content, since two compilers make different programs of one source.
                .withName("rivumi-guest-" + UUID.nameUUIDFromBytes(guest))
                .addToLabels(PodLabels.ROLE, "guest")
                .endMetadata()
                .withImmutable(true)
                .addToBinaryData(KEY, Base64.getEncoder().encodeToString(guest))
                .build();
    }

    String name() {
        return wanted.getMetadata().getName();
    }

    /** Creates it if it is missing, and refuses one that holds anything else. */
    void ensure(Cluster cluster) {
        ConfigMap found = read(cluster)
                .or(() -> cluster.create("a ConfigMap", wanted))
                .or(() -> read(cluster))
                .orElse(null);
        if (found == null
                || !Boolean.TRUE.equals(found.getImmutable())
                || !found.getBinaryData().equals(wanted.getBinaryData())) {
            throw SandboxException.withRemedy(
                    Kind.FAILED,
                    "The ConfigMap " + name() + " does not hold this build's guest.",
                    "Delete it, and find out who made it.");
        }
    }

    private Optional<ConfigMap> read(Cluster cluster) {
        return cluster.call(
                "read a ConfigMap",
                api -> Optional.ofNullable(api.configMaps().withName(name()).get()));
    }
}
