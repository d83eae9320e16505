package dev.rivumi.gateway.egress;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Tells the public internet from everything else. */
public final class IpAddresses {
    private static final String OCTET = "(25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])";
    private static final Pattern IPV4 = Pattern.compile(OCTET + "(\\." + OCTET + "){3}");
    private static final Pattern IPV6 = Pattern.compile("[0-9a-fA-F]{0,4}:[0-9a-fA-F:.]{1,44}");

    /** IANA's special-purpose blocks, multicast, the reserved top of the space, and Azure's host agent. */
    private static final List<Block> CLOSED_IPV4 = blocks(
            "0.0.0.0/8",
            "10.0.0.0/8",
            "100.64.0.0/10",
            "127.0.0.0/8",
            "168.63.129.16/32",
            "169.254.0.0/16",
            "172.16.0.0/12",
            "192.0.0.0/24",
            "192.0.2.0/24",
            "192.88.99.0/24",
            "192.168.0.0/16",
            "198.18.0.0/15",
            "198.51.100.0/24",
            "203.0.113.0/24",
            "224.0.0.0/3");

    /** Within global unicast: protocol assignments with Teredo, documentation, and 6to4. */
    private static final List<Block> CLOSED_IPV6 = blocks("2001::/23", "2001:db8::/32", "2002::/16", "3fff::/20");

    private static final Block GLOBAL_UNICAST = Block.of("2000::/3");
    private static final Block NAT64 = Block.of("64:ff9b::/96");

    private IpAddresses() {}

    /** Reads a dotted quad or an IPv6 address without brackets. Never asks a resolver, and takes no octal or hex. */
    public static Optional<InetAddress> literal(String text) {
        boolean ipv6 = IPV6.matcher(text).matches();
        if (!ipv6 && !IPV4.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            // The brackets make the JDK refuse a malformed address instead of looking it up.
            return Optional.of(InetAddress.getByName(ipv6 ? "[" + text + "]" : text));
        } catch (UnknownHostException e) {
            return Optional.empty();
        }
    }

    /** Whether a host, in lower case and without brackets, is this machine. Never asks a resolver. */
    public static boolean isLoopback(String host) {
        return host.equals("localhost")
                || literal(host).filter(InetAddress::isLoopbackAddress).isPresent();
    }

    /** Whether the address is on the public internet, also after any translation to IPv4. */
    public static boolean isPublic(InetAddress address) {
        return isPublic(address.getAddress());
    }

    private static boolean isPublic(byte[] address) {
        if (address.length == 4) {
            return CLOSED_IPV4.stream().noneMatch(block -> block.holds(address));
        }
        if (NAT64.holds(address)) {
            return isPublic(Arrays.copyOfRange(address, 12, 16));
        }
        // IPv4-mapped, IPv4-compatible and local-use NAT64 addresses all lie outside global unicast.
        return GLOBAL_UNICAST.holds(address) && CLOSED_IPV6.stream().noneMatch(block -> block.holds(address));
    }

    private static List<Block> blocks(String... prefixes) {
        return Stream.of(prefixes).map(Block::of).toList();
    }

    private record Block(InetAddress start, int bits) {
        static Block of(String prefix) {
            int slash = prefix.indexOf('/');
            return new Block(
                    literal(prefix.substring(0, slash)).orElseThrow(), Integer.parseInt(prefix.substring(slash + 1)));
        }

        boolean holds(byte[] address) {
            byte[] first = start.getAddress();
            int whole = bits / 8;
            int mask = 0xff00 >> (bits % 8) & 0xff;
            return Arrays.equals(first, 0, whole, address, 0, whole)
                    && (mask == 0 || (first[whole] & mask) == (address[whole] & mask));
        }
    }
}
