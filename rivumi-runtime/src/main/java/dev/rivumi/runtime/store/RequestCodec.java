package dev.rivumi.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.request.RequestValidator;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * A request as it is stored: lengths and raw bytes, which cost no escaping and cannot outgrow the policy as JSON can.
 * Equal requests give equal bytes. Queued runs outlive upgrades, so a new layout needs a new version number.
 */
final class RequestCodec {
    private static final int VERSION = 1;
    private static final int PLAIN = 0;
    private static final int EXECUTABLE = 1;
    private static final int LINK = 2;
    private static final int COPY_BYTES = 64 << 10;

    private RequestCodec() {}

    static void write(RunRequest request, OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        out.writeByte(VERSION);
        writeText(out, request.instruction());
        writeTexts(out, request.model().stream().toList());
        writeTexts(out, request.environment().stream().toList());
        writeTexts(out, request.allowedPaths().patterns());
        out.writeInt(request.checks().size());
        for (List<String> check : request.checks()) {
            writeTexts(out, check);
        }
        writeTexts(out, List.copyOf(request.labels().keySet()));
        writeTexts(out, List.copyOf(request.labels().values()));
        out.writeInt(request.limits().maxSteps());
        out.writeLong(request.limits().wallTime().toSeconds());
        out.writeLong(request.limits().maxTokens().orElse(0));
        out.writeInt(request.files().size());
        byte[] buffer = new byte[COPY_BYTES];
        for (SourceFile file : request.files()) {
            writeFile(out, file, buffer);
        }
    }

    /** Reads a request back, holding it to the policy of the host that will run it. */
    static RunRequest read(InputStream stream, RequestValidator validator) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        if (in.readByte() != VERSION) {
            throw new IllegalStateException("A newer release stored this request. Upgrade Rivumi on every host.");
        }
        RunRequest.Builder request = validator.request(readText(in));
        readTexts(in).forEach(request::model);
        readTexts(in).forEach(request::environment);
        readTexts(in).forEach(request::allow);
        for (int checks = in.readInt(); checks > 0; checks--) {
            request.check(readTexts(in));
        }
        List<String> names = readTexts(in);
        List<String> values = readTexts(in);
        for (int i = 0; i < names.size(); i++) {
            request.label(names.get(i), values.get(i));
        }
        request.maxSteps(in.readInt()).wallTime(Duration.ofSeconds(in.readLong()));
        long maxTokens = in.readLong();
        if (maxTokens > 0) {
            request.maxTokens(maxTokens);
        }
        List<SourceFile> files = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            files.add(readFile(in));
        }
        return request.files(files).build();
    }

    static String digest(RunRequest request) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            try (OutputStream out =
                    new BufferedOutputStream(new DigestOutputStream(OutputStream.nullOutputStream(), digest))) {
                write(request, out);
            }
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }

    private static void writeFile(DataOutputStream out, SourceFile file, byte[] buffer) throws IOException {
        writeText(out, file.path());
        if (file.linkTarget().isPresent()) {
            out.writeByte(LINK);
            writeText(out, file.linkTarget().get());
            return;
        }
        out.writeByte(file.executable() ? EXECUTABLE : PLAIN);
        out.writeInt(file.size());
        for (ByteBuffer content = file.content(); content.hasRemaining(); ) {
            int count = Math.min(buffer.length, content.remaining());
            content.get(buffer, 0, count);
            out.write(buffer, 0, count);
        }
    }

    private static SourceFile readFile(DataInputStream in) throws IOException {
        String path = readText(in);
        int kind = in.readByte();
        return kind == LINK
                ? SourceFile.link(path, readText(in))
                : SourceFile.binary(path, readBytes(in)).withExecutable(kind == EXECUTABLE);
    }

    private static void writeTexts(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeText(out, text);
        }
    }

    private static List<String> readTexts(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            texts.add(readText(in));
        }
        return texts;
    }

    private static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    private static String readText(DataInputStream in) throws IOException {
        return new String(readBytes(in), UTF_8);
    }

    private static byte[] readBytes(DataInputStream in) throws IOException {
        byte[] bytes = new byte[in.readInt()];
        in.readFully(bytes);
        return bytes;
    }
}
