package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.secrets.SecretPlaceholders;
import java.util.List;
import okhttp3.Headers;

/** A header to add, and the texts in it that a sandbox must never see. The value ends with the first of them. */
public record RouteCredential(String header, String value, List<String> secrets) {
    /** Returns the headers and this one, in which the first secret has a placeholder. */
    Headers addedTo(Headers headers, SecretPlaceholders placeholders) {
        String secret = secrets.get(0);
        secrets.stream().skip(1).forEach(placeholders::hide);
        String scheme = value.substring(0, value.length() - secret.length());
        return headers.newBuilder()
                .set(header, scheme + placeholders.of(secret))
                .build();
    }

    @Override
    public String toString() {
        return "Credential[" + header + "]";
    }
}
