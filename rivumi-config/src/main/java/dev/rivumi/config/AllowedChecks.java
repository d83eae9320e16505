package dev.rivumi.config;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.request.CheckTemplate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads allowed checks. One that holds a parameter's name becomes a template. */
final class AllowedChecks {
    private AllowedChecks() {}

    static void allow(
            SettingPath at,
            @Nullable List<String> checks,
            @Nullable Map<String, String> parameters,
            Consumer<String[]> plain,
            Consumer<CheckTemplate> templated) {
        Map<String, String> patterns = requireNonNullElse(parameters, Map.of());
        at.each("checks", checks, (item, line) -> {
            List<String> argv = CommandWords.split(line);
            patterns.entrySet().stream()
                    .filter(parameter -> line.contains(parameter.getKey()))
                    .max(Comparator.comparingInt(parameter -> parameter.getKey().length()))
                    .ifPresentOrElse(
                            parameter ->
                                    templated.accept(CheckTemplate.of(argv, parameter.getKey(), parameter.getValue())),
                            () -> plain.accept(argv.toArray(String[]::new)));
        });
    }
}
