package dev.rivumi.cli.settings;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.cli.settings.RawSetting.Items;
import dev.rivumi.cli.settings.RawSetting.Nothing;
import dev.rivumi.cli.settings.RawSetting.Table;
import dev.rivumi.cli.settings.RawSetting.Text;
import dev.rivumi.config.MountSettings;
import dev.rivumi.config.RivumiSettings;
import dev.rivumi.config.Secret;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Fills the settings' records. It goes by their components, so a new key needs nothing here. */
final class SettingsBinder {
    private static final Pattern BACKEND_PATH =
            Pattern.compile("backend\\.settings\\.(state|bwrap|certificates|kubeconfig|qemu|firecracker|jailer)");
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)password=(?!\\$\\{)|//[^/@:]*:(?!\\$\\{)[^/@]*@");

    private final Map<String, String> variables;
    private final Map<String, SettingOrigin> origins = new HashMap<>();
    private final List<Path> secretFiles = new ArrayList<>();

    SettingsBinder(Map<String, String> variables) {
        this.variables = variables;
    }

    RivumiSettings bind(RawSetting root) {
        return (RivumiSettings) bind("", root, RivumiSettings.class);
    }

    /** Returns where a key was given, or else the nearest key above it. */
    SettingOrigin originOf(String key) {
        SettingOrigin origin = origins.get(key);
        return origin != null
                ? origin
                : originOf(key.substring(0, Math.max(0, Math.max(key.lastIndexOf('.'), key.lastIndexOf('[')))));
    }

    List<Path> secretFiles() {
        return List.copyOf(secretFiles);
    }

    private Object bind(String key, RawSetting value, Type type) {
        origins.put(key, value.origin());
        if (type instanceof ParameterizedType container) {
            Type[] parameters = container.getActualTypeArguments();
            return container.getRawType() == List.class
                    ? list(key, value, parameters[0])
                    : map(key, value, parameters[1]);
        }
        if (type == MountSettings.class && value instanceof Text) {
            return new MountSettings((Path) scalar(key, value, Path.class), null);
        }
        Class<?> plain = (Class<?>) type;
        return plain.isRecord() ? record(key, value, plain) : scalar(key, value, plain);
    }

    private Object record(String key, RawSetting value, Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        List<String> known = Arrays.stream(components).map(SettingKeys::of).toList();
        Object[] arguments = new Object[components.length];
        entries(key, value, known.get(0)).forEach((name, given) -> {
            int index = known.indexOf(name);
            if (index < 0) {
                throw given.origin().refusal(key, SettingKeys.whyUnknown(name, known));
            }
            arguments[index] = bind(key.isEmpty() ? name : key + "." + name, given, components[index].getGenericType());
        });
        try {
            Class<?>[] types =
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
            return type.getConstructor(types).newInstance(arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("A settings record takes any values in its constructor.", e);
        }
    }

    private Map<String, Object> map(String key, RawSetting value, Type type) {
        Map<String, Object> bound = new LinkedHashMap<>();
        entries(key, value, "NAME").forEach((name, given) -> bound.put(name, bind(key + "." + name, given, type)));
        return bound;
    }

    private static Map<String, RawSetting> entries(String key, RawSetting value, String example) {
        if (value instanceof Table table) {
            return table.entries();
        }
        if (value instanceof Nothing) {
            return Map.of();
        }
        throw value.origin().refusal(key, "Give keys with their values here, as in '" + example + ": ...'.");
    }

    private List<Object> list(String key, RawSetting value, Type type) {
        if (value instanceof Nothing) {
            return List.of();
        }
        if (!(value instanceof Items list)) {
            throw value.origin().refusal(key, "Give a list here, with '- ' before each item.");
        }
        return IntStream.range(0, list.items().size())
                .mapToObj(i -> bind(key + "[" + i + "]", list.items().get(i), type))
                .toList();
    }

    private Object scalar(String key, RawSetting value, Class<?> type) {
        SettingOrigin origin = value.origin();
        if (!(value instanceof Text given)) {
            throw origin.refusal(
                    key,
                    value instanceof Nothing
                            ? "It has no value. Give one, or remove it."
                            : "Give one value here. Write a command on one line, and put quotes around text that holds ': '.");
        }
        try {
            if (origin.isFile()) {
                refuseWrittenSecret(key, given.text(), type);
            }
            return typed(
                    key,
                    origin.isFile() ? ScalarReader.withVariables(given.text(), variables) : given.text(),
                    type,
                    origin);
        } catch (IllegalArgumentException e) {
            throw origin.refusal(key, String.valueOf(e.getMessage()));
        }
    }

    private Object typed(String key, String text, Class<?> type, SettingOrigin origin) {
        if (type == Secret.class) {
            return Secret.valueOf(text);
        }
        if (type == Path.class) {
            Path path = path(text, origin);
            if (key.endsWith("-file") && !key.equals("agent.preset-file")) {
                secretFiles.add(path);
            }
            return path;
        }
        // A backend's settings are text, so only their names or their form show which are paths.
        boolean backendPath = BACKEND_PATH.matcher(key).matches()
                || (key.startsWith("backend.settings.") && text.matches("\\.\\.?/.*"));
        return backendPath && origin.isFile() ? path(text, origin).toString() : ScalarReader.read(text, type);
    }

    private Path path(String text, SettingOrigin origin) {
        String home = variables.get("HOME");
        if (text.isBlank()
                || text.indexOf(0) >= 0
                || (text.startsWith("~") && (home == null || !text.startsWith("~/")))) {
            throw new IllegalArgumentException("Give a path, like keys/openai or /opt/tool.");
        }
        return requireNonNullElse(origin.folder(), Path.of(""))
                .resolve(text.startsWith("~/") ? home + text.substring(1) : text);
    }

    /** Files of settings get committed, copied and shown. */
    private static void refuseWrittenSecret(String key, String text, Class<?> type) {
        String name = key.substring(key.lastIndexOf('.') + 1);
        if ((type == Secret.class || key.equals("backend.settings.api-key")) && !ScalarReader.isOnePlaceholder(text)) {
            throw new IllegalArgumentException("A secret does not belong in this file. Write ${VARIABLE}"
                    + (type == Secret.class ? ", or give " + name + "-env or " + name + "-file." : "."));
        }
        if (key.equals("store.jdbc-url") && PASSWORD_IN_URL.matcher(text).find()) {
            throw new IllegalArgumentException(
                    "A secret does not belong in this file. Give password-env or password-file.");
        }
    }
}
