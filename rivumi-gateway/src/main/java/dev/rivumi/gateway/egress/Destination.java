package dev.rivumi.gateway.egress;

import java.net.InetAddress;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A host and port in one spelling, so that equal destinations compare equal.
 *
 * @param host a lower-case name without a final dot, or an address without brackets
 */
public record Destination(String host, int port) {
    private static final int MAX_NAME_LENGTH = 253;
    // A last label that starts with a letter keeps out what resolvers read as an address: 2130706433, 0x7f.1, 127.1.
    private static final Pattern NAME = Pattern.compile("([a-z0-9_][a-z0-9_-]{0,62}\\.)*[a-z][a-z0-9_-]{0,62}");
    private static final Pattern PORT = Pattern.compile("[1-9][0-9]{0,4}");

    /** Reads {@code host}, {@code host:port} or {@code [ipv6]:port}; empty if it is malformed. */
    public static Optional<Destination> parse(String text, int defaultPort) {
        int colon = text.lastIndexOf(':');
        if (colon <= text.lastIndexOf(']')) {
            return canonicalHost(text).map(host -> new Destination(host, defaultPort));
        }
        String port = text.substring(colon + 1);
        if (!PORT.matcher(port).matches() || Integer.parseInt(port) > 65_535) {
            return Optional.empty();
        }
        return canonicalHost(text.substring(0, colon)).map(host -> new Destination(host, Integer.parseInt(port)));
    }

    /** The one spelling of a name, a dotted quad or a bracketed IPv6 address; empty if it is none of them. */
    public static Optional<String> canonicalHost(String text) {
        if (text.length() > MAX_NAME_LENGTH + 1 || !text.chars().allMatch(c -> c < 0x80)) {
            return Optional.empty();
        }
        if (text.startsWith("[") && text.endsWith("]") && text.indexOf(':') > 0) {
            return IpAddresses.literal(text.substring(1, text.length() - 1)).map(InetAddress::getHostAddress);
        }
        String name = (text.endsWith(".") ? text.substring(0, text.length() - 1) : text).toLowerCase(Locale.ROOT);
        boolean valid = NAME.matcher(name).matches()
                || (name.indexOf(':') < 0 && IpAddresses.literal(name).isPresent());
        return valid ? Optional.of(name) : Optional.empty();
    }

    /** The address, if the host is one and not a name. */
    public Optional<InetAddress> address() {
        return IpAddresses.literal(host);
    }

    @Override
    public String toString() {
        return (host.indexOf(':') >= 0 ? "[" + host + "]" : host) + ":" + port;
    }
}
