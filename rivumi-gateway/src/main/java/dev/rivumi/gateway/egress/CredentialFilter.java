package dev.rivumi.gateway.egress;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.gateway.http.Refusal;
import dev.rivumi.gateway.secrets.KeyShapes;
import dev.rivumi.gateway.secrets.SubstringMask;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;

/**
 * Keeps a route's credential out of its server's replies. A long one is masked. A short one could stand in a package
 * by chance, which a mask would damage, so such a reply is refused. One that is a word is left alone where honest text is
 * likely to hold it, since a refusal would break builds and give the word away.
 */
final class CredentialFilter {
    /** For a reply to a request without a credential. */
    static final CredentialFilter NONE = new CredentialFilter("", List.of());

    private static final int SHORTEST_MASKED = 12;
    /** Shorter ones occur by chance in archives and inside words, so they count only as a word of a text. */
    private static final int SHORTEST_UNLIKELY = 6;

    private static final Pattern COMMON_WORD = Pattern.compile(
            "(?i)test|admin|password|pass|secret|user|guest|default|root|demo|none|token|public|anonymous");
    private static final Pattern WORD = Pattern.compile("[A-Za-z][a-z]{0,12}|[A-Z]{1,8}|\\d{1,6}");
    private static final Pattern FILE_NAME = Pattern.compile("\\.\\w+$");

    private record Secret(String text, SubstringMask mask) {}

    private final String routeName;
    private final List<Secret> secrets;

    /** Makes a filter for the forms of one route's credential, the longest first. */
    private CredentialFilter(String routeName, List<String> secrets) {
        this.routeName = routeName;
        this.secrets = secrets.stream()
                .map(text -> new Secret(text, SubstringMask.ofWhole(text)))
                .toList();
    }

    /** Returns the filter for the reply from a URL. A word is still looked for as it was sent, as in "Bearer test". */
    static CredentialFilter of(RouteTarget route, HttpUrl url, RouteCredential credential) {
        boolean storedFile = switch (route.kind()) {
            case NPM, PIP, GIT -> true;
            case MAVEN, GENERIC -> FILE_NAME.matcher(url.encodedPath()).find();
        };
        Predicate<String> isWord = (storedFile ? WORD : COMMON_WORD).asMatchPredicate();
        List<String> forms = new ArrayList<>(credential.secrets());
        if (isWord.test(forms.get(0))) {
            forms.set(0, credential.value());
        }
        forms.removeIf(isWord);
        return new CredentialFilter(route.name(), forms);
    }

    /** Returns whether there is no credential. */
    boolean isEmpty() {
        return routeName.isEmpty();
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
