package dev.rivumi.cli.settings;

import dev.rivumi.config.RivumiSettings;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys that the settings' records have. */
public final class SettingKeys {
    // Anything else that stands in a key's place may be part of a secret.
    private static final Pattern QUOTABLE = Pattern.compile("[A-Za-z][A-Za-z_. -]{0,31}");

    private SettingKeys() {}

    /** Returns every key's path. A list adds nothing to it, and a map of records adds NAME. */
    public static List<String> all() {
        return below("", RivumiSettings.class).toList();
    }

    static String of(RecordComponent component) {
        return component.getName().replaceAll("(?=[A-Z])", "-").toLowerCase(Locale.ROOT);
    }

    static String whyUnknown(String key, List<String> known) {
        String nearest = Collections.min(known, Comparator.comparingInt(each -> distance(key, each)));
        String elsewhere =
                all().stream().filter(path -> path.endsWith("." + key)).collect(Collectors.joining(" and "));
        return (QUOTABLE.matcher(key).matches() ? "The key '" + key + "'" : "This key")
                + " is unknown here. The nearest known one is '" + nearest + "'."
                + (elsewhere.isEmpty() ? "" : " There is also " + elsewhere + ".")
                + (key.equals("rivumi") ? " A file has no 'rivumi' above its keys." : "")
                + (key.contains(".") ? " Nest keys instead of joining them with dots." : "");
    }

    private static Stream<String> below(String prefix, Type type) {
        if (type instanceof ParameterizedType container) {
            Type[] parameters = container.getActualTypeArguments();
            return below(parameters.length == 1 ? prefix : prefix + "NAME.", parameters[parameters.length - 1]);
        }
        return Stream.ofNullable(((Class<?>) type).getRecordComponents())
                .flatMap(Arrays::stream)
                .flatMap(part -> Stream.concat(
                        Stream.of(prefix + of(part)), below(prefix + of(part) + ".", part.getGenericType())));
    }

    /** Counts the letters of both that are not in their longest common subsequence, so a part is near its whole. */
    private static int distance(String written, String known) {
        String letters = written.toLowerCase(Locale.ROOT);
        int[] common = new int[known.length() + 1];
        for (int i = 0; i < letters.length(); i++) {
            int[] before = common.clone();
            for (int j = 0; j < known.length(); j++) {
                common[j + 1] =
                        letters.charAt(i) == known.charAt(j) ? before[j] + 1 : Math.max(common[j], before[j + 1]);
            }
        }
        return letters.length() + known.length() - 2 * common[known.length()];
    }
}
