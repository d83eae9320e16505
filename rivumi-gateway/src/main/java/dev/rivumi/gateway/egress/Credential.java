package dev.rivumi.gateway.egress;

import dev.rivumi.gateway.secrets.StandIns;
import java.util.List;
import okhttp3.Headers;

/** A header to add, and the texts in it that a sandbox must never see. The value ends with the first of them. */
public record Credential(String header, String value, List<String> secrets) {
    /** Returns the headers and this one, in which the first secret has a stand-in. */
    Headers addedTo(Headers headers, StandIns standIns) {
        String secret = secrets.get(0);
        secrets.stream().skip(1).forEach(standIns::hide);
        String scheme = value.substring(0, value.length() - secret.length());
        return headers.newBuilder().set(header, scheme + standIns.of(secret)).build();
    }

    @Override
    public String toString() {
        return "Credential[" + header + "]";
    }
}
