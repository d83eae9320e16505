package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import okio.Buffer;

/** TLS from a folder as the docker command keeps it: {@code ca.pem}, and {@code cert.pem} with {@code key.pem}. */
final class Tls {
    private static final Pattern KEY =
            Pattern.compile("-----BEGIN (RSA |EC )?PRIVATE KEY-----([A-Za-z0-9+/=\\s]+)-----END");
    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 4;
    private static final byte[] VERSION_ZERO = {2, 1, 0};

    private Tls() {}

    static void configure(OkHttpClient.Builder client, Path folder) {
        try {
            if (!Files.isDirectory(folder)) {
                throw new NoSuchFileException(folder.toString());
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            Path authorities = folder.resolve("ca.pem");
            trust.init(Files.exists(authorities) ? trustStore(authorities) : null);
            KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(identity(folder), new char[0]);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
            client.sslSocketFactory(context.getSocketFactory(), (X509TrustManager) trust.getTrustManagers()[0]);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failures.unavailable(
                    "The certificates in " + folder + " cannot be used: " + e + ".",
                    "Put the engine's ca.pem there, with the client's cert.pem and unencrypted key.pem.");
        }
    }

    private static KeyStore trustStore(Path file) throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        for (Certificate authority : certificates(file)) {
            store.setCertificateEntry("authority" + store.size(), authority);
        }
        return store;
    }

    private static KeyStore identity(Path folder) throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        if (Files.exists(folder.resolve("cert.pem"))) {
            Certificate[] chain = certificates(folder.resolve("cert.pem"));
            store.setKeyEntry(
                    "client", privateKey(folder.resolve("key.pem"), chain[0].getPublicKey()), new char[0], chain);
        }
        return store;
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Certificate[] certificates(Path file) throws IOException, GeneralSecurityException {
        String text = text(file);
        int start = text.indexOf("-----BEGIN CERTIFICATE-----");
        if (start < 0) {
            throw new GeneralSecurityException(file.getFileName() + " holds no PEM certificate");
        }
        return CertificateFactory.getInstance("X.509")
                .generateCertificates(
                        new ByteArrayInputStream(text.substring(start).strip().getBytes(UTF_8)))
                .toArray(Certificate[]::new);
    }

    private static PrivateKey privateKey(Path file, PublicKey publicKey) throws IOException, GeneralSecurityException {
        Matcher pem = KEY.matcher(text(file));
        if (!pem.find()) {
            throw new GeneralSecurityException(file.getFileName() + " holds no unencrypted PEM private key");
        }
        byte[] key = Base64.getMimeDecoder().decode(pem.group(2));
        if (pem.group(1) != null) {
            // Java reads only PKCS #8, which is OpenSSL's older forms wrapped with the name of their algorithm.
            key = der(
                    SEQUENCE,
                    new Buffer()
                            .write(VERSION_ZERO)
                            .write(algorithmOf(publicKey))
                            .write(der(OCTET_STRING, key))
                            .readByteArray());
        }
        return KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(key));
    }

    /** The first element of the key's encoding, which for RSA and named curves has a length of one byte. */
    private static byte[] algorithmOf(PublicKey key) {
        byte[] encoded = key.getEncoded();
        int start = encoded[1] < 0 ? 2 + (encoded[1] & 0x7f) : 2;
        return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
    }

    private static byte[] der(int tag, byte[] content) {
        Buffer element = new Buffer().writeByte(tag);
        if (content.length > 0xff) {
            element.writeByte(0x82).writeByte(content.length >> 8);
        } else if (content.length > 0x7f) {
            element.writeByte(0x81);
        }
        return element.writeByte(content.length).write(content).readByteArray();
    }

    private static String text(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(MAX_FILE_BYTES), UTF_8);
        }
    }
}
