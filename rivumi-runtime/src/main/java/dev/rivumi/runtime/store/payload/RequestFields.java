package dev.rivumi.runtime.store.payload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Named texts, as a stored request holds them. One that is empty is left out, so adding a field changes neither what
 * earlier requests mean nor their digests. Equal fields give equal bytes.
 */
final class RequestFields {
    private final SortedMap<String, List<List<String>>> values = new TreeMap<>();

    static RequestFields read(DataInputStream in) throws IOException {
        RequestFields fields = new RequestFields();
        for (String name : readTexts(in)) {
            fields.putLists(name, readLists(in));
        }
        return fields;
    }

    void write(DataOutputStream out) throws IOException {
        writeTexts(out, List.copyOf(values.keySet()));
        for (List<List<String>> value : values.values()) {
            writeLists(out, value);
        }
    }

    RequestFields put(String name, Object value) {
        return putList(name, List.of(value.toString()));
    }

    RequestFields putFlag(String name, boolean set) {
        return set ? put(name, true) : this;
    }

    RequestFields putList(String name, List<String> texts) {
        return putLists(name, texts.isEmpty() ? List.of() : List.of(texts));
    }

    RequestFields putLists(String name, List<List<String>> lists) {
        if (!lists.isEmpty()) {
            values.put(name, lists);
        }
        return this;
    }

    Set<String> names() {
        return values.keySet();
    }

    Optional<String> text(String name) {
        return list(name).stream().findFirst();
    }

    boolean flag(String name) {
        return values.containsKey(name);
    }

    Optional<Long> number(String name) {
        return text(name).map(Long::valueOf);
    }

    List<String> list(String name) {
        return lists(name).stream().findFirst().orElse(List.of());
    }

    List<List<String>> lists(String name) {
        return values.getOrDefault(name, List.of());
    }

    static void writeLists(DataOutputStream out, List<List<String>> lists) throws IOException {
        out.writeInt(lists.size());
        for (List<String> texts : lists) {
            writeTexts(out, texts);
        }
    }

    static List<List<String>> readLists(DataInputStream in) throws IOException {
        List<List<String>> lists = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            lists.add(readTexts(in));
        }
        return lists;
    }

    static void writeTexts(DataOutputStream out, List<String> texts) throws IOException {
        out.writeInt(texts.size());
        for (String text : texts) {
            writeText(out, text);
        }
    }

    static List<String> readTexts(DataInputStream in) throws IOException {
        List<String> texts = new ArrayList<>();
        for (int count = in.readInt(); count > 0; count--) {
            texts.add(readText(in));
        }
        return texts;
    }

    static void writeText(DataOutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    static String readText(DataInputStream in) throws IOException {
        int length = in.readInt();
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw new EOFException("A stored request is cut short.");
        }
        return new String(bytes, UTF_8);
    }
}
