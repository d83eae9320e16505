package dev.rivumi.runtime.host;

import dev.rivumi.runtime.store.Hosts;
import dev.rivumi.runtime.threads.Deadline;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This host's proof of life. The host counts its lease from before it asked for it, so it gives up its work no later
 * than the others may take it over. After that it joins again as a new host. Thread-safe.
 */
final class Lease {
    private static final Logger LOG = LoggerFactory.getLogger(Lease.class);

    private final Hosts hosts;
    private final Duration duration;
    private String host = "";
    private Deadline validUntil = Deadline.after(Duration.ZERO);
    private boolean lost = true;

    Lease(Hosts hosts, Duration duration) {
        this.hosts = hosts;
        this.duration = duration;
    }

    /** Returns the id under which this host may take on work, if it may. */
    synchronized Optional<String> holder() {
        return lost || validUntil.passed() ? Optional.empty() : Optional.of(host);
    }

    /** Returns the id that this host has or last had. */
    synchronized String host() {
        return host;
    }

    /** Renews the lease, or joins. Called by one thread at a time. */
    void renew() {
        Deadline next = Deadline.after(duration);
        Optional<String> holder = holder();
        if (holder.isPresent()) {
            renewed(hosts.renew(holder.get(), duration), next);
            return;
        }
        String previous = host();
        String joining = UUID.randomUUID().toString();
        hosts.join(joining, duration);
        joined(joining, next);
        if (!previous.isEmpty()) {
            LOG.warn("Host {} lost its lease and its runs: it was paused or cut off. It is now {}.", previous, joining);
        }
    }

    private synchronized void renewed(boolean granted, Deadline next) {
        // A renewal that comes back late revives nothing: the runs may have been stopped meanwhile.
        lost = !granted || validUntil.passed();
        validUntil = next;
    }

    private synchronized void joined(String joining, Deadline next) {
        host = joining;
        validUntil = next;
        lost = false;
    }
}
