package dev.rivumi.sandbox.docker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import javax.net.ssl.SSLContext;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;

/** An authority, an engine on loopback and its client. */
final class Certificates {
    private final HeldCertificate authority =
            new HeldCertificate.Builder().certificateAuthority(0).build();

    SSLContext server() {
        HeldCertificate engine = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .signedBy(authority)
                .build();
        return new HandshakeCertificates.Builder()
                .heldCertificate(engine)
                .addTrustedCertificate(authority.certificate())
                .build()
                .sslContext();
    }

    /** Writes the client's folder, with the key under one of the three headings that OpenSSL gives it. */
    void writeClient(Path folder, String heading) throws IOException {
        HeldCertificate.Builder builder = new HeldCertificate.Builder().signedBy(authority);
        HeldCertificate client = (heading.startsWith("RSA") ? builder.rsa2048() : builder).build();
        Files.writeString(folder.resolve("ca.pem"), authority.certificatePem());
        Files.writeString(folder.resolve("cert.pem"), client.certificatePem());
        Files.writeString(
                folder.resolve("key.pem"),
                switch (heading) {
                    case "RSA PRIVATE KEY" -> client.privateKeyPkcs1Pem();
                    case "EC PRIVATE KEY" -> {
                        // Java's PKCS #8 for this curve is 28 bytes of wrapping and then the older form.
                        byte[] wrapped = client.keyPair().getPrivate().getEncoded();
                        String body =
                                Base64.getMimeEncoder().encodeToString(Arrays.copyOfRange(wrapped, 28, wrapped.length));
                        yield "-----BEGIN " + heading + "-----\n" + body + "\n-----END " + heading + "-----\n";
                    }
                    default -> client.privateKeyPkcs8Pem();
                });
    }
}
