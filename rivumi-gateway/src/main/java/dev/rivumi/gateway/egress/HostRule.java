package dev.rivumi.gateway.egress;

import java.util.Optional;

/**
 * One entry of an allow list.
 *
 * @param subdomains whether the rule stands for the names below the host instead of the host itself
 */
public record HostRule(Destination destination, boolean subdomains) {
    private static final int HTTPS_PORT = 443;

    /**
     * Reads {@code host}, {@code *.domain} or an address, each with an optional port.
     *
     * @throws IllegalArgumentException if it is none of them
     */
    public static HostRule parse(String text) {
        String rule = text.strip();
        boolean subdomains = rule.startsWith("*.");
        Optional<Destination> destination = Destination.parse(subdomains ? rule.substring(2) : rule, HTTPS_PORT);
        if (destination.isEmpty() || (subdomains && destination.get().address().isPresent())) {
            // What stands before an @ may be a password, and a URL's path or query may hold a key.
            String shown = rule.substring(rule.lastIndexOf('@') + 1).replaceFirst("(?s)((?<![:/])/|[?#]).+", "$1...");
            throw new IllegalArgumentException("'" + shown + "' is not a host rule."
                    + " Write host:port, *.domain:port or address:port, in ASCII and with no scheme, user or path,"
                    + " like repo.example.com:443.");
        }
        return new HostRule(destination.get(), subdomains);
    }

    boolean matches(Destination target) {
        if (!subdomains) {
            return destination.equals(target);
        }
        return target.port() == destination.port() && target.host().endsWith("." + destination.host());
    }

    @Override
    public String toString() {
        return (subdomains ? "*." : "") + destination;
    }
}
