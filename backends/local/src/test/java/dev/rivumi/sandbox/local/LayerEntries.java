package dev.rivumi.sandbox.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.Sandbox;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Builds layers for tests, and notes which of their files are opened. */
final class LayerEntries {
    final List<String> opened = new ArrayList<>();
    private final SortedMap<String, Entry> entries = new TreeMap<>();

    private record Entry(String path, int mode, long size, String text, List<String> opened) implements Layer.Entry {
        @Override
        public String linkTarget() {
            return text;
        }

        @Override
        public Object contentKey() {
            return text;
        }

        @Override
        public InputStream open() {
            opened.add(path);
            return new ByteArrayInputStream(text.getBytes(UTF_8));
        }
    }

    /** Returns files that each hold their own path. */
    static LayerEntries of(String... paths) {
        LayerEntries entries = new LayerEntries();
        List.of(paths).forEach(path -> entries.file(path, path));
        return entries;
    }

    LayerEntries file(String path, String text) {
        return put(path, 0100644, text);
    }

    LayerEntries link(String path, String target) {
        return put(path, 0120777, target);
    }

    LayerEntries folder(String path, int mode) {
        return put(path, 040000 | mode, "");
    }

    LayerEntries put(String path, int mode, String text) {
        entries.put(path, new Entry(path, mode, text.getBytes(UTF_8).length, text, opened));
        return this;
    }

    LayerEntries misstated(String path, String text, long size) {
        entries.put(path, new Entry(path, 0100644, size, text, opened));
        return this;
    }

    LayerEntries remove(String path) {
        entries.keySet().removeIf(other -> (other + "/").startsWith(path + "/"));
        return this;
    }

    Layer workspace() {
        return layer("owner", Sandbox.WORKSPACE);
    }

    Layer layer(String owner, String folder) {
        return Layer.of(owner, folder, List.copyOf(entries.values()));
    }
}
