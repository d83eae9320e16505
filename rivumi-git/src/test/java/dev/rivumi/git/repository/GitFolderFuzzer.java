package dev.rivumi.git.repository;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.git.eol.AttributeInvariants;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectLoader;

/** By the first byte, the rest is a loose object (O), refs (R), settings (S), those of {@code git -c} (C) or attributes. */
public final class GitFolderFuzzer {
    private static final Path FOLDER = Path.of("target", "fuzzed-git").toAbsolutePath();

    private GitFolderFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) throws IOException {
        Files.createDirectories(FOLDER);
        byte[] rest = Arrays.copyOfRange(input, Math.min(1, input.length), input.length);
        switch (input.length == 0 ? 0 : input[0]) {
            case 'O' -> looseObject(rest);
            case 'R' -> refs(rest);
            case 'S' -> settings(new String(rest, UTF_8), "");
            case 'C' -> settings("", new String(rest, UTF_8));
            default -> AttributeInvariants.check(input);
        }
    }

    /** An object is refused, or gives what follows its header, and no more than it announced. */
    private static void looseObject(byte[] inflated) throws IOException {
        Path file = FOLDER.resolve("object");
        try (OutputStream out = new DeflaterOutputStream(Files.newOutputStream(file))) {
            out.write(inflated);
        }
        ObjectLoader object;
        try {
            object = LooseObject.open(file, ObjectId.zeroId());
        } catch (IOException refused) {
            return;
        }
        if (!object.isLarge()) {
            int start = new String(inflated, UTF_8).indexOf('\0') + 1;
            int end = (int) Math.min(inflated.length, start + object.getSize());
            assertThat(object.getCachedBytes()).isEqualTo(Arrays.copyOfRange(inflated, start, end));
        }
    }

    /** As packed refs and as a loose one, the file yields only ids that it holds. */
    private static void refs(byte[] file) throws IOException {
        Files.write(FOLDER.resolve("packed-refs"), file);
        String text = new String(file, UTF_8);
        RefFiles.packed(FOLDER)
                .forEach((name, ref) -> assertThat(text)
                        .contains(name)
                        .containsIgnoringCase(ref.getObjectId().name()));
        RefFiles.loose(FOLDER, "packed-refs")
                .filter(ref -> !ref.isSymbolic())
                .ifPresent(ref -> assertThat(text)
                        .startsWithIgnoringCase(ref.getObjectId().name()));
    }

    /** Settings are read or refused. A dollar sign stands for the only path that they can include. */
    private static void settings(String file, String commandLine) throws IOException {
        Files.writeString(FOLDER.resolve("HEAD"), "ref: refs/heads/main\n");
        Files.writeString(FOLDER.resolve("included"), "[remote \"origin\"]\nurl = https://example.com/a.git\n");
        Files.writeString(FOLDER.resolve("config"), withoutPaths(file).replace("$", "\npath = included\n"));
        GitEnvironment environment = new GitEnvironment(Map.of(
                "HOME", FOLDER.toString(),
                "GIT_CONFIG_NOSYSTEM", "1",
                "GIT_CONFIG_PARAMETERS", withoutPaths(commandLine)));
        try {
            GitConfiguration.read(environment, new RepositoryPaths(null, FOLDER, FOLDER));
        } catch (IOException refused) {
            assertThat(refused).message().isNotBlank();
        }
    }

    private static String withoutPaths(String settings) {
        return settings.replaceAll("(?i)path", "other");
    }
}
