package dev.rivumi.config;

import dev.rivumi.config.internal.RemedyWording;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in the settings. Whatever is refused while a value is used gets that value's key.
 *
 * @param variables the process's environment, where secrets are looked up
 */
record SettingPath(String path, Map<String, String> variables) {
    private static final Pattern ISO_DURATION = Pattern.compile("\\bPT((?:[\\d.]+[HMS])+)\\b");

    interface Step<T, V> {
        T apply(SettingPath item, T soFar, V value);
    }

    SettingPath at(String key) {
        return new SettingPath(path.isEmpty() ? key : path + "." + key, variables);
    }

    /** Returns the target as it is for a value that is not set, and otherwise changed by it. */
    <T, V> T with(T target, String key, @Nullable V value, BiFunction<T, V, T> change) {
        return value == null ? target : at(key).get(() -> change.apply(target, value));
    }

    <V> void set(String key, @Nullable V value, Consumer<V> setter) {
        with(this, key, value, (same, given) -> {
            setter.accept(given);
            return same;
        });
    }

    <T, V> T fold(T target, String key, @Nullable List<V> values, Step<T, V> step) {
        T result = target;
        for (int i = 0; values != null && i < values.size(); i++) {
            String item = key + "[" + i + "]";
            result = with(result, item, values.get(i), (soFar, value) -> step.apply(at(item), soFar, value));
        }
        return result;
    }

    <V> void each(String key, @Nullable List<V> values, BiConsumer<SettingPath, V> action) {
        fold(this, key, values, (item, same, value) -> {
            action.accept(item, value);
            return same;
        });
    }

    <V> void entries(String key, @Nullable Map<String, V> values, BiConsumer<String, V> action) {
        if (values != null) {
            values.forEach((name, value) -> at(key).set(name, value, given -> action.accept(name, given)));
        }
    }

    <V> V require(String key, @Nullable V value, String remedy) {
        if (value == null) {
            throw at(key).refusal("It is missing. " + remedy);
        }
        return value;
    }

    void atMostOne(String keys, @Nullable Object... values) {
        if (Arrays.stream(values).filter(Objects::nonNull).count() > 1) {
            throw refusal("Give only one of " + keys + ".");
        }
    }

    <T> T get(Supplier<T> step) {
        try {
            return step.get();
        } catch (InvalidSettingException named) {
            throw named;
        } catch (IllegalArgumentException e) {
            throw refusal(inTermsOfKeys(String.valueOf(e.getMessage())));
        }
    }

    InvalidSettingException refusal(String reason) {
        return new InvalidSettingException(path, reason);
    }

    /** The key is named already, so the library's own name for the value goes, as do the variables that do not apply. */
    private static String inTermsOfKeys(String message) {
        String own = message.replaceFirst("^(The (most|default) for )?[a-z]\\w* must ", "It must ")
                .replaceAll(" \\([A-Z]+_BASE_URL\\)|, or set [A-Z]+_PLAIN_HTTP_HOST to that host", "");
        return ISO_DURATION
                .matcher(RemedyWording.AS_KEYS.reword(own))
                .replaceAll(time -> time.group(1).toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
        return path;
    }
}
