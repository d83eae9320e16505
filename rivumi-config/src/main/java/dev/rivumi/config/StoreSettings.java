package dev.rivumi.config;

import dev.rivumi.config.internal.JdbcUrl;
import dev.rivumi.config.internal.Quantities;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Where runs are kept, and for how long.
 *
 * @param folder Keeps runs in SQLite, in this folder of a local disk.
 * @param jdbcUrl Keeps runs in this PostgreSQL database.
 * @param user The database's user.
 * @param password That user's password, written as a placeholder.
 * @param passwordEnv The name of the variable that holds the password.
 * @param passwordFile The file that holds the password. It is read once.
 * @param retention How long ended runs are kept. The default is 30d.
 * @param transcripts Whether each run's model calls are kept.
 * @param maxTranscriptBytes The size of one run's transcript. The default is 64MB.
 */
public record StoreSettings(
        @Nullable Path folder,
        @Nullable String jdbcUrl,
        @Nullable String user,
        @Nullable Secret password,
        @Nullable String passwordEnv,
        @Nullable Path passwordFile,
        @Nullable String retention,
        @Nullable Boolean transcripts,
        @Nullable String maxTranscriptBytes) {

    void applyTo(Rivumi.Builder builder, SettingPath at, ConnectionPools pools) {
        at.atMostOne("folder and jdbc-url", folder, jdbcUrl);
        at.set("retention", retention, time -> builder.retention(Quantities.duration(time)));
        if (Boolean.TRUE.equals(transcripts)) {
            builder.keepTranscripts();
            at.set("max-transcript-bytes", maxTranscriptBytes, size -> builder.keepTranscripts(Quantities.bytes(size)));
        }
        at.set("folder", folder, builder::stateFolder);
        at.set("jdbc-url", jdbcUrl, url -> builder.dataSource(connect(url, at, pools)));
    }

    private DataSource connect(String url, SettingPath at, ConnectionPools pools) {
        if (!url.startsWith("jdbc:postgresql:")) {
            throw new IllegalArgumentException(
                    "Give a URL like jdbc:postgresql://db.example.com/rivumi. For SQLite, set store.folder.");
        }
        Optional<Supplier<String>> secret = SecretSources.find(at, "password", password, passwordEnv, passwordFile);
        JdbcUrl parted = JdbcUrl.parse(url);
        return pools.open(
                parted.address(),
                parted.properties(user, secret.map(Supplier::get).orElse(null)));
    }

    /** Leaves out the URL, which may hold a password. */
    @Override
    public String toString() {
        return "StoreSettings[" + (jdbcUrl == null ? "folder=" + folder : "PostgreSQL") + "]";
    }
}
