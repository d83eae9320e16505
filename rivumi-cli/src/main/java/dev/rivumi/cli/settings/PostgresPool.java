package dev.rivumi.cli.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import java.net.URLDecoder;
import java.util.Properties;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Opens a pool that lasts as long as the process. The driver logs and quotes its URL, and the pool its own properties,
 * so neither is given the URL's parameters, among which are passwords.
 */
final class PostgresPool {
    private static final Pattern ADDRESS = Pattern.compile("jdbc:postgresql:(//[\\w.%:,\\[\\]-]*/)?([^/@;&=:]*)");
    private static final Pattern SWALLOWED_PASSWORD = Pattern.compile("password\\s*=", Pattern.CASE_INSENSITIVE);

    private PostgresPool() {}

    /** A user or password that is given replaces the URL's. */
    static DataSource open(String url, @Nullable String user, @Nullable String password) {
        String[] addressAndQuery = url.split("\\?", 2);
        if (!ADDRESS.matcher(addressAndQuery[0]).matches()) {
            throw malformed();
        }
        Properties properties = parameters(addressAndQuery.length == 2 ? addressAndQuery[1] : "");
        if (user != null) {
            properties.setProperty("user", user);
        }
        if (password != null) {
            properties.setProperty("password", password);
        }
        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(new DriverDataSource(addressAndQuery[0], "org.postgresql.Driver", properties, null, null));
        pool.setConnectionTimeout(5_000);
        return pool;
    }

    private static Properties parameters(String query) {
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
