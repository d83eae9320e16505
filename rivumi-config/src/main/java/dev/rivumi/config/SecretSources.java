package dev.rivumi.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finds a secret that is given as {@code KEY}, {@code KEY-env} or {@code KEY-file}. No message quotes any of them. */
final class SecretSources {
    private static final int MAX_FILE_BYTES = 64 << 10;

    private SecretSources() {}

    /** Returns what supplies the secret, having tried it once. A file is read each time, so that it can rotate. */
    static Optional<Supplier<String>> find(
            SettingPath in, String key, @Nullable Secret value, @Nullable String variable, @Nullable Path file) {
        in.atMostOne(key + ", " + key + "-env and " + key + "-file", value, variable, file);
        if (value != null) {
            return tried(in.at(key), () -> given(value.text));
        }
        if (variable != null) {
            return tried(in.at(key + "-env"), () -> ofVariable(in.variables().getOrDefault(variable, "")));
        }
        return file == null ? Optional.empty() : tried(in.at(key + "-file"), () -> ofFile(file));
    }

    private static Optional<Supplier<String>> tried(SettingPath at, Supplier<String> secret) {
        at.get(secret);
        return Optional.of(secret);
    }

    private static String given(String text) {
        // Spring's binder leaves a placeholder that it cannot resolve as it is.
        if (text.startsWith("${") && text.endsWith("}")) {
            throw new IllegalArgumentException("Its placeholder has no value. Set that variable.");
        }
        return oneLine(text, "It is empty. Set the variable that it comes from.");
    }

    private static String ofVariable(String text) {
        return oneLine(text, "It names a variable that is not set. Give the variable's name, and set that.");
    }

    private static String ofFile(Path file) {
        if (!Files.isRegularFile(file)) {
            throw new IllegalArgumentException("There is no such file. Give the path of a file that holds the secret.");
        }
        try (InputStream in = Files.newInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new IllegalArgumentException("The file is larger than 64 KiB. Put only the secret in it.");
            }
            String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return oneLine(text, "The file is empty. Put the secret in it.");
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("The file is not UTF-8. Save it in that encoding.", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("The file cannot be read. Check its permissions.", e);
        }
    }

    private static String oneLine(String text, String ifEmpty) {
        String secret = text.replaceFirst("^\uFEFF", "").strip();
        if (secret.isEmpty()) {
            throw new IllegalArgumentException(ifEmpty);
        }
        if (secret.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "The secret holds a line break or a control. Give it alone, on one line.");
        }
        return secret;
    }
}
