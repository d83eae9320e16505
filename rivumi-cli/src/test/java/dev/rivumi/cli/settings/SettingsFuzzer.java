package dev.rivumi.cli.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.config.internal.JdbcUrl;
import dev.rivumi.config.internal.Quantities;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Any file of settings is bound, or refused with its name and without the value of a variable. */
public final class SettingsFuzzer {
    private static final Path FILE = Path.of("/settings/rivumi.yaml");
    private static final Map<String, String> VARIABLES = Map.of("KEY", "sk-4815162342", "HOME", "/home/me");

    private SettingsFuzzer() {}

    /** The input is the file or, after a first {@code =}, one value: a quantity, a command or a JDBC URL. */
    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0 && input[0] == '=') {
            value(new String(input, UTF_8).substring(1));
            return;
        }
        try {
            new SettingsBinder(VARIABLES).bind(YamlFile.parse(FILE, input));
        } catch (IllegalArgumentException refused) {
            assertTrue(refused.getMessage().contains("rivumi.yaml"), refused::toString);
            if (!new String(input, ISO_8859_1).contains("4815162342")) {
                assertFalse(refused.getMessage().contains("4815162342"), refused::toString);
            }
        }
    }

    /** What is taken is not negative, and means the same when it is written out again. */
    private static void value(String text) {
        taken(() -> Quantities.duration(text)).ifPresent(duration -> {
            assertThat(duration.isNegative()).isFalse();
            taken(() -> Quantities.duration(text.strip() + text.strip()))
                    .ifPresent(twice -> assertThat(twice.toMillis() - 2 * duration.toMillis())
                            .isBetween(0L, 1L));
        });
        taken(() -> Quantities.bytes(text)).ifPresent(bytes -> {
            assertThat(bytes).isNotNegative();
            assertThat(taken(() -> (long) Quantities.intBytes(text)))
                    .isEqualTo(Optional.of(bytes).filter(size -> size <= Integer.MAX_VALUE));
        });
        taken(() -> CommandWords.split(text))
                .ifPresent(argv ->
                        assertThat(CommandWords.split(CommandWords.join(argv))).isEqualTo(argv));
        assertThat(CommandWords.split(CommandWords.join(List.of("echo", text)))).containsExactly("echo", text);
        taken(() -> JdbcUrl.parse(text)).ifPresent(url -> {
            assertThat(url.address()).doesNotContain("?", "@", "=");
            taken(() -> url.properties(null, "given"))
                    .ifPresent(properties -> assertThat(properties).containsEntry("password", "given"));
        });
    }

    /** A subclass, such as {@link NumberFormatException}, would be the JDK's complaint and give no remedy. */
    private static <T> Optional<T> taken(Supplier<T> parse) {
        try {
            return Optional.of(parse.get());
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).isExactlyInstanceOf(IllegalArgumentException.class);
            return Optional.empty();
        }
    }
}
