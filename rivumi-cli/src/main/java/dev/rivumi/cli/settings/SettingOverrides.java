package dev.rivumi.cli.settings;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.cli.settings.RawSetting.Items;
import dev.rivumi.cli.settings.RawSetting.Nothing;
import dev.rivumi.cli.settings.RawSetting.Table;
import dev.rivumi.cli.settings.RawSetting.Text;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A configuration file as flags change it. A flag replaces a value, and adds to a list or a map. */
public final class SettingOverrides {
    private final @Nullable Path file;
    private RawSetting root;

    private SettingOverrides(@Nullable Path file, RawSetting root) {
        this.file = file;
        this.root = root;
    }

    /** Starts from a file, or from nothing. No file is ever looked for. */
    public static SettingOverrides of(@Nullable Path file) {
        return new SettingOverrides(
                file, file == null ? new Nothing(SettingOrigin.ofFlag("--config")) : YamlFile.read(file));
    }

    /** Returns the place of a key, such as {@code store.folder}. */
    public Key at(String path) {
        return new Key(List.of(path.split("\\.")));
    }

    /** Drops the other keys at the top, so that the variables which they name need not be set. */
    public SettingOverrides keepingOnly(String... keys) {
        SettingKeys.all().stream()
                .filter(key -> !key.contains(".") && !List.of(keys).contains(key))
                .forEach(key -> at(key).remove());
        return this;
    }

    /** Binds the settings. Placeholders are filled only now, so one that a flag has replaced needs no value. */
    public Configuration bind(Map<String, String> variables) {
        return new Configuration(file, root, variables);
    }

    /** One key, which need not be there yet. */
    public final class Key {
        private final List<String> names;

        private Key(List<String> names) {
            this.names = names;
        }

        /** Returns a key below this one. Its name may hold dots. */
        public Key child(String name) {
            return new Key(Stream.concat(names.stream(), Stream.of(name)).toList());
        }

        public boolean isGiven() {
            return current() != null;
        }

        public boolean is(String text) {
            return current() instanceof Text given && given.text().equals(text);
        }

        /** Sets a value, or does nothing with null. A list or a map is set item by item. */
        public void set(String flag, @Nullable Object value) {
            if (value != null) {
                put(flag, valueOf(SettingOrigin.ofFlag(flag), value));
            }
        }

        public void add(String flag, List<?> values) {
            RawSetting current = current();
            // What is no list is left for the binder to refuse.
            if (!values.isEmpty() && !(current instanceof Text || current instanceof Table)) {
                List<RawSetting> items = new ArrayList<>(current instanceof Items given ? given.items() : List.of());
                values.forEach(value -> items.add(valueOf(SettingOrigin.ofFlag(flag), value)));
                put(flag, new Items(SettingOrigin.ofFlag(flag), items));
            }
        }

        public void add(String flag, Map<String, String> values) {
            values.forEach((name, value) -> child(name).set(flag, value));
        }

        public void remove() {
            if (isGiven()) {
                put("", null);
            }
        }

        private @Nullable RawSetting current() {
            RawSetting value = root;
            for (String name : names) {
                value = value instanceof Table table ? table.entries().get(name) : null;
            }
            return value;
        }

        private void put(String flag, @Nullable RawSetting value) {
            root = replaced(root, names, value, new Nothing(SettingOrigin.ofFlag(flag)));
        }
    }

    /** Copies the tables on the way, since an alias may share them. */
    private static RawSetting replaced(
            RawSetting parent, List<String> names, @Nullable RawSetting value, Nothing absent) {
        if (parent instanceof Text || parent instanceof Items) {
            return parent;
        }
        Map<String, RawSetting> entries =
                new LinkedHashMap<>(parent instanceof Table table ? table.entries() : Map.of());
        List<String> rest = names.subList(1, names.size());
        entries.compute(
                names.get(0),
                (name, child) ->
                        rest.isEmpty() ? value : replaced(requireNonNullElse(child, absent), rest, value, absent));
        return new Table(parent.origin(), entries);
    }

    private static RawSetting valueOf(SettingOrigin origin, Object value) {
        if (value instanceof List<?> items) {
            return new Items(
                    origin, items.stream().map(item -> valueOf(origin, item)).toList());
        }
        if (value instanceof Map<?, ?> map) {
            Map<String, RawSetting> entries = new LinkedHashMap<>();
            map.forEach((name, entry) -> entries.put(name.toString(), valueOf(origin, entry)));
            return new Table(origin, entries);
        }
        return new Text(origin, value.toString());
    }
}
