package dev.rivumi.spring.actuator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;

/**
 * The secrets that Rivumi's settings lead to. They are recognised by value, because a placeholder can take one from a
 * property of any name. Every source counts, since the actuator also shows what another source overrides.
 */
final class KnownSecrets {
    private static final String SECRET = "(key|token|secret|password)";
    /** These match a name without its separators, as in rivumimodels0keyenv. */
    private static final Pattern HOLDS_ONE = Pattern.compile("rivumi.*" + SECRET + "|(openai|anthropic)apikey");

    private static final Pattern NAMES_A_VARIABLE = Pattern.compile("rivumi.*" + SECRET + "env");
    private static final Pattern NAMES_A_FILE = Pattern.compile("rivumi.*" + SECRET + "file");
    private static final Pattern IS_A_URL = Pattern.compile("rivumi.*url|(openai|anthropic)baseurl");

    private static final String BEFORE_A_PARAMETER = "[?&][\\w-]*(?:" + SECRET + "|sig|code)=";
    private static final String BEFORE_A_PASSWORD = "//[^/@:]*:(?=[^/]*@)";
    /** Some repositories take a token as a part of the path. */
    private static final String BEFORE_A_LONG_SEGMENT = "(?<!/)/(?=[\\w-]{16}[^?]*$)";

    private static final Pattern IN_A_URL = Pattern.compile("(?i)(?:%s|%s|%s)(?<secret>[^&@]+)"
            .formatted(BEFORE_A_PARAMETER, BEFORE_A_PASSWORD, BEFORE_A_LONG_SEGMENT));

    private static final int MAX_FILE_BYTES = 64 << 10;
    /** A shorter secret is a stand-in, and part of too many other values. */
    private static final int LEAST_SECRET = 4;

    private static final int LEAST_PIECE = 8;

    private final ConfigurableEnvironment environment;
    private final Set<String> secrets = new HashSet<>();

    KnownSecrets(ConfigurableEnvironment environment) {
        this.environment = environment;
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> properties) {
                for (String name : properties.getPropertyNames()) {
                    learn(name, properties);
                }
            }
        }
        secrets.remove("");
    }

    /** Returns whether the text holds a secret, or is a piece from which placeholders may have made one. */
    boolean showIn(String text) {
        return secrets.stream()
                .anyMatch(secret -> secret.length() < LEAST_SECRET
                        ? text.equals(secret)
                        : text.contains(secret) || (text.length() >= LEAST_PIECE && secret.contains(text)));
    }

    private void learn(String name, PropertySource<?> source) {
        String key = name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "");
        if (HOLDS_ONE.matcher(key).matches()) {
            secrets.add(valueOf(name, source));
        } else if (NAMES_A_VARIABLE.matcher(key).matches()) {
            Object variable = environment.getSystemEnvironment().get(valueOf(name, source));
            secrets.add(variable == null ? "" : variable.toString().strip());
        } else if (NAMES_A_FILE.matcher(key).matches()) {
            secrets.add(contentOf(valueOf(name, source)));
        } else if (IS_A_URL.matcher(key).matches()) {
            for (var part = IN_A_URL.matcher(valueOf(name, source)); part.find(); ) {
                secrets.add(part.group("secret"));
            }
        }
    }

    private String valueOf(String name, PropertySource<?> source) {
        return environment
                .resolvePlaceholders(String.valueOf(source.getProperty(name)))
                .strip();
    }

    /** A config tree may show the same file as a property. */
    private static String contentOf(String file) {
        try {
            if (!Files.isRegularFile(Path.of(file))) {
                return "";
            }
            try (InputStream in = Files.newInputStream(Path.of(file))) {
                return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).strip();
            }
        } catch (IOException | InvalidPathException e) {
            // Then nothing else can show it either.
            return "";
        }
    }
}
