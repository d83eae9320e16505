package dev.rivumi.runtime.host;

import dev.rivumi.runtime.store.HostLeases;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This host's proof of life. A lease that has run out only lets the others take the host's work. Until one has, the host
 * renews it and goes on. Once one has, it joins again as a new host. Thread-safe.
 */
final class HostLease {
    private static final Logger LOG = LoggerFactory.getLogger(HostLease.class);

    private final HostLeases hosts;
    private final Duration duration;
    private String host = "";
    private boolean lost = true;
    /** In {@link System#nanoTime}, which, like the store's clock, runs on through a pause. */
    private long validUntil;

    // These three are on the store's clock.
    private long renewedAt;
    private long steadySince;
    private long judgedUpTo;

    HostLease(HostLeases hosts, Duration duration) {
        this.hosts = hosts;
        this.duration = duration;
    }

    /** Returns the id under which this host may take on new work, if it may. */
    synchronized Optional<String> holder() {
        return member().filter(id -> validUntil - System.nanoTime() > 0);
    }

    /** Returns the id under which it may go on with what it has, unless the store has said that it was declared dead. */
    synchronized Optional<String> member() {
        return lost ? Optional.empty() : Optional.of(host);
    }

    /** Returns the id that this host has or last had. */
    synchronized String host() {
        return host;
    }

    /**
     * Returns the store's time by which a host that has not renewed is dead. Whatever kept this host from the store may
     * have kept the others too, so the time advances only once this one has been back for half a lease.
     */
    synchronized long judgedUpTo() {
        return judgedUpTo;
    }

    /** Renews the lease, or joins, and returns whether that ends a break. Called by one thread at a time. */
    boolean renew() {
        long asked = System.nanoTime();
        long now = hosts.now();
        Optional<String> member = member();
        if (member.isPresent() && hosts.renew(member.get(), duration)) {
            return granted(member.get(), asked, now);
        }
        if (member.isPresent()) {
            lose();
            LOG.warn("Host {} was paused or cut off past its lease, and another has taken its runs.", member.get());
        }
        String joining = UUID.randomUUID().toString();
        hosts.join(joining, duration);
        return granted(joining, asked, now);
    }

    private synchronized void lose() {
        lost = true;
    }

    private synchronized boolean granted(String id, long asked, long now) {
        long half = duration.toMillis() / 2;
        boolean afterABreak = now - renewedAt > half;
        if (afterABreak) {
            steadySince = now;
        } else if (now - steadySince >= half) {
            judgedUpTo = now;
        }
        host = id;
        lost = false;
        renewedAt = now;
        validUntil = asked + duration.toNanos();
        return afterABreak;
    }
}
