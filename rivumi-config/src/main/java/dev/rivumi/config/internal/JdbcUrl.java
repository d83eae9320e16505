package dev.rivumi.config.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL URL, parted into its address and its parameters, among which are passwords. The driver logs and quotes the
 * URL that it is given, so give it the address as that, and the rest as properties.
 */
public final class JdbcUrl {
    private static final Pattern ADDRESS = Pattern.compile("jdbc:postgresql:(//[\\w.%:,\\[\\]-]*/)?([^/@;&=:]*)");
    private static final Pattern SWALLOWED_PASSWORD = Pattern.compile("password\\s*=", Pattern.CASE_INSENSITIVE);

    private final String address;
    private final String query;

    private JdbcUrl(String address, String query) {
        this.address = address;
        this.query = query;
    }

    /**
     * Parts a URL.
     *
     * @throws IllegalArgumentException if its address is malformed; the message does not quote it
     */
    public static JdbcUrl parse(String url) {
        String[] addressAndQuery = url.split("\\?", 2);
        if (!ADDRESS.matcher(addressAndQuery[0]).matches()) {
            throw malformed();
        }
        return new JdbcUrl(addressAndQuery[0], addressAndQuery.length == 2 ? addressAndQuery[1] : "");
    }

    /** Returns the URL without its parameters, which is safe to log. */
    public String address() {
        return address;
    }

    /**
     * Returns the parameters. A user or password that is given replaces the URL's.
     *
     * @throws IllegalArgumentException if they are malformed; the message does not quote them
     */
    public Properties properties(@Nullable String user, @Nullable String password) {
        Properties properties = decode(query);
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        return properties;
    }

    private static Properties decode(String query) {
        Properties properties = new Properties();
        for (String parameter : query.split("&", -1)) {
            String[] nameAndValue = parameter.split("=", 2);
            String value = nameAndValue.length == 2 ? nameAndValue[1] : "";
            // After a wrong separator a password is part of another value, which the server's error would quote.
            if (!nameAndValue[0].endsWith("password")
                    && SWALLOWED_PASSWORD.matcher(value).find()) {
                throw malformed();
            }
            try {
                properties.setProperty(nameAndValue[0], URLDecoder.decode(value, UTF_8));
            } catch (IllegalArgumentException quotesTheValue) {
                throw malformed();
            }
        }
        return properties;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("Give a URL like jdbc:postgresql://db.example.com/rivumi?user=NAME,"
                + " with & between parameters and their values percent-encoded.");
    }
}
