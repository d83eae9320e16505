package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.secrets.KeyShapes;
import dev.rivumi.gateway.secrets.SubstringMask;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Keeps a route's credential out of its server's replies. A long one is masked. A short one may be a word that a package
 * holds honestly: masking it would damage the package and show the word, so such a reply is refused.
 */
final class CredentialFilter {
    /** For a reply to a request without a credential. */
    static final CredentialFilter NONE = new CredentialFilter("", List.of());

    private static final int SHORTEST_MASKED = 12;
    /** Shorter ones occur by chance in archives and inside words, so they count only as a word of a text. */
    private static final int SHORTEST_UNLIKELY = 6;

    private record Secret(String text, SubstringMask mask) {}

    private final String routeName;
    private final List<Secret> secrets;

    /** Makes a filter for the forms of one route's credential, the longest first. */
    CredentialFilter(String routeName, List<String> secrets) {
        this.routeName = routeName;
        this.secrets = secrets.stream()
                .map(text -> new Secret(text, SubstringMask.ofWhole(text)))
                .toList();
    }

    /** Returns whether there is no credential. */
    boolean isEmpty() {
        return secrets.isEmpty();
    }

    /** Returns a header's value or a message with the credential masked. */
    String inText(String text) {
        String masked = text;
        for (Secret secret : secrets) {
            masked = secret.text().length() < SHORTEST_UNLIKELY
                    ? asWord(secret.text()).matcher(masked).replaceAll(KeyShapes.HIDDEN)
                    : secret.mask().mask(masked);
        }
        return masked;
    }

    /** Masks the credential in the first {@code length} bytes of a body, in place, or refuses the reply. */
    void inBody(byte[] bytes, int length) throws Refusal {
        for (Secret secret : secrets) {
            int size = secret.text().length();
            boolean found = size < SHORTEST_UNLIKELY
                    ? isWordOfAText(secret.text(), new String(bytes, 0, length, ISO_8859_1))
                    : secret.mask().mask(bytes, length);
            if (found && size < SHORTEST_MASKED) {
                throw new Refusal(
                        403,
                        "credential_in_reply",
                        "A reply on route " + routeName
                                + " is withheld, as it holds the route's credential. The operator"
                                + " can give the route a random one of " + SHORTEST_MASKED + " characters or more.");
            }
        }
    }

    /** Returns how many of the last bytes must wait for what follows them in a stream. */
    int undecided(byte[] bytes, int length) {
        return secrets.stream()
                .mapToInt(secret -> secret.mask().undecided(bytes, length))
                .max()
                .orElse(0);
    }

    private static boolean isWordOfAText(String secret, String bytes) {
        return bytes.indexOf('\0') < 0
                && asWord(new String(secret.getBytes(UTF_8), ISO_8859_1))
                        .matcher(bytes)
                        .find();
    }

    private static Pattern asWord(String secret) {
        return Pattern.compile("(?<![A-Za-z0-9])" + Pattern.quote(secret) + "(?![A-Za-z0-9])");
    }
}
