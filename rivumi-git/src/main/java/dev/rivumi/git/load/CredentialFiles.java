package dev.rivumi.git.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rivumi.core.tree.Entry;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells files whose whole purpose is to hold a secret. It is no scanner: a key pasted into code goes unnoticed. */
final class CredentialFiles {
    private static final int HEADER_BYTES = 40;
    private static final int MAX_LINE = 1_000;

    private static final Set<String> NAMES = Set.of(
            "id_rsa",
            "id_dsa",
            "id_ecdsa",
            "id_ecdsa_sk",
            "id_ed25519",
            "id_ed25519_sk",
            ".netrc",
            "_netrc",
            ".git-credentials",
            ".pgpass",
            ".vault-token",
            "credentials.tfrc.json",
            "secring.gpg");
    private static final List<String> PATH_ENDS = List.of(
            "/.aws/credentials",
            "/.kube/config",
            "/.cargo/credentials",
            "/.cargo/credentials.toml",
            "/.gem/credentials",
            "/config/master.key",
            "/gh/hosts.yml",
            "/gcloud/credentials.db",
            "/.azure/msal_token_cache.json");
    private static final Set<String> KEY_STORES = Set.of("p12", "pfx", "jks", "keystore");

    private static final Set<String> KEY_EXTENSIONS = Set.of("pem", "key");
    private static final List<String> KEY_HEADERS = List.of(
            "-----BEGIN ", "---- BEGIN ", "Bag Attributes", "PuTTY-User-Key-File-", "AGE-SECRET-KEY-", "# created: ");
    private static final Pattern PRIVATE_KEY = Pattern.compile(
            "----[- ]BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY( BLOCK)?[- ]----|PuTTY-User-Key-File-\\d|AGE-SECRET-KEY-1");

    private static final Set<String> SETTINGS_NAMES = Set.of(
            ".env",
            ".envrc",
            ".npmrc",
            ".yarnrc.yml",
            ".pypirc",
            ".s3cfg",
            ".boto",
            ".my.cnf",
            "credentials",
            "kubeconfig");
    private static final Pattern SAMPLE =
            Pattern.compile("(^|[._-])(example|sample|template|tmpl|dist|defaults?)([._-]|$)");
    private static final Pattern SECRET_SETTING = Pattern.compile(
            "(?i)(secret|token|password|passwd|_pass|_pwd|[_-]key|apikey|_auth|credentials?)(_base|-data)?[\"']?\\s*[=:]"
                    + "\\s*+[\"']?+(?![$<\"'#]|(true|false|changeme)\\b)\\S|://[^/:@\\s]*:[^/@\\s$]+@");

    private static final Pattern SECRET_JSON = Pattern.compile("\"private_key\"\\s*:\\s*\"-----BEGIN "
            + "|\"type\"\\s*:\\s*\"authorized_user\"|\"SecretAccessKey\"\\s*:\\s*\"[^\"]");

    private CredentialFiles() {}

    /** Judges a file by its path and its first bytes. */
    static boolean isPlainlyOne(String path, byte[] start) {
        String whole = "/" + path.toLowerCase(Locale.ROOT);
        String name = Entry.nameOf(whole);
        String extension = name.substring(name.lastIndexOf('.') + 1);
        if (NAMES.contains(name)
                || PATH_ENDS.stream().anyMatch(whole::endsWith)
                || (KEY_STORES.contains(extension) && name.contains(".") && !name.contains("trust"))) {
            return true;
        }
        String header = text(start, HEADER_BYTES).stripLeading();
        if (KEY_EXTENSIONS.contains(extension) || KEY_HEADERS.stream().anyMatch(header::startsWith)) {
            if (text(start, start.length)
                    .lines()
                    .anyMatch(line -> PRIVATE_KEY.matcher(line).lookingAt())) {
                return true;
            }
        }
        if (SETTINGS_NAMES.contains(name) || name.startsWith(".env.") || extension.equals("env")) {
            return !SAMPLE.matcher(name).find()
                    && text(start, start.length).lines().anyMatch(CredentialFiles::setsSecret);
        }
        if (extension.equals("json") && !SAMPLE.matcher(name).find()) {
            String text = text(start, start.length);
            return whole.endsWith("/.docker/config.json")
                    ? text.contains("\"auth\"")
                    : SECRET_JSON.matcher(text).find();
        }
        return false;
    }

    private static boolean setsSecret(String line) {
        return SECRET_SETTING
                .matcher(line)
                .region(0, Math.min(line.length(), MAX_LINE))
                .find();
    }

    /** Every mark is ASCII, so without its NULs and byte order mark a file in UTF-16 reads the same. */
    private static String text(byte[] bytes, int most) {
        int from = 0;
        while (from < bytes.length && bytes[from] < 0) {
            from++;
        }
        return new String(bytes, from, Math.min(most, bytes.length - from), ISO_8859_1).replace("\0", "");
    }
}
