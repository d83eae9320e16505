package dev.rivumi.cli.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Map;

/** Any file of settings is bound, or refused with its name and without the value of a variable. */
public final class SettingsFuzzer {
    private static final Path FILE = Path.of("/settings/rivumi.yaml");
    private static final Map<String, String> VARIABLES = Map.of("KEY", "sk-4815162342", "HOME", "/home/me");

    private SettingsFuzzer() {}

    /** The input is the file. */
    public static void fuzzerTestOneInput(byte[] input) {
        try {
            new SettingsBinder(VARIABLES).bind(YamlFile.parse(FILE, input));
        } catch (IllegalArgumentException refused) {
            assertTrue(refused.getMessage().contains("rivumi.yaml"), refused::toString);
            if (!new String(input, ISO_8859_1).contains("4815162342")) {
                assertFalse(refused.getMessage().contains("4815162342"), refused::toString);
            }
        }
    }
}
