package dev.rivumi.examples.gateway;

import dev.rivumi.gateway.Egress;
import dev.rivumi.gateway.Route;
import dev.rivumi.runtime.Environment;
import java.util.function.Supplier;

/** What a company might let its sandboxes reach. */
public final class CompanyEgress {
    private CompanyEgress() {}

    public static Environment describe(Supplier<String> password, Supplier<String> npmToken) {
        // snippet egress
        Egress egress = Egress.none()
                .withRoute(Route.maven("libs", "https://repo.example.com/maven").withPassword("builder", password))
                .withRoute(Route.npm("npm", "https://repo.example.com/npm").withBearerToken(npmToken))
                .withHost("docs.example.com")
                .withHost("*.files.example.com:443");
        return Environment.builder("company").egress(egress).build();
        // end snippet
    }
}
