package dev.rivumi.sandbox.docker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.SandboxException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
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
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.bouncycastle.asn1.ASN1Sequence;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.util.encoders.DecoderException;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** TLS from a folder as the docker command keeps it: {@code ca.pem}, and {@code cert.pem} with {@code key.pem}. */
final class EngineTls {
    private static final int MAX_FILE_BYTES = 4 << 20;

    private EngineTls() {}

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
            throw SandboxException.unavailable(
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
        List<Certificate> certificates = new ArrayList<>();
        for (PemObject block : blocks(file, "CERTIFICATE")) {
            certificates.add(CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block.getContent())));
        }
        if (certificates.isEmpty()) {
            throw new GeneralSecurityException(file.getFileName() + " holds no PEM certificate");
        }
        return certificates.toArray(Certificate[]::new);
    }

    private static PrivateKey privateKey(Path file, PublicKey publicKey) throws IOException, GeneralSecurityException {
        PemObject block = blocks(file, "(RSA |EC )?PRIVATE KEY").stream()
                .filter(key -> key.getHeaders().isEmpty()) // Headers say how it is encrypted.
                .findFirst()
                .orElseThrow(() ->
                        new GeneralSecurityException(file.getFileName() + " holds no unencrypted PEM private key"));
        byte[] key = block.getContent();
        if (!block.getType().equals("PRIVATE KEY")) {
            // Java reads only PKCS #8, which is OpenSSL's older forms wrapped with the name of their algorithm.
            key = new PrivateKeyInfo(
                            SubjectPublicKeyInfo.getInstance(publicKey.getEncoded())
                                    .getAlgorithm(),
                            ASN1Sequence.getInstance(key))
                    .getEncoded();
        }
        return KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(key));
    }

    private static List<PemObject> blocks(Path file, String types) throws IOException {
        List<PemObject> blocks = new ArrayList<>();
        try (InputStream in = Files.newInputStream(file);
                // The reader takes a byte order mark or an indentation for a part of the line.
                PemReader pem = new PemReader(new StringReader(
                        new String(in.readNBytes(MAX_FILE_BYTES), UTF_8).replaceAll("(?m)^[\\uFEFF \\t]+", "")))) {
            for (PemObject block; (block = pem.readPemObject()) != null; ) {
                if (block.getType().matches(types)) {
                    blocks.add(block);
                }
            }
        } catch (DecoderException e) {
            throw new IOException(file.getFileName() + " holds a block that is not Base64");
        }
        return blocks;
    }
}
