package dev.rivumi.git.diff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Awkward files, and every kind of change to them. */
final class RandomEdits {
    private static final List<String> NAMES = List.of(
            "a",
            "b.txt",
            "c.bat",
            "my file",
            " lead",
            "trail ",
            "q\"uote",
            "q \" x",
            "it's",
            "é",
            "日本 語",
            "😀",
            "-x",
            "a b.bat",
            "dev",
            "null",
            "x 2020-01-01 00:00:00",
            "*",
            "[a]",
            "#");

    /** None is a name above, since git cannot put a folder in place of a link that leads to itself. */
    private static final List<String> TARGETS = List.of("t", "t/u.txt", "t/", "./ü", "x y");

    private static final List<String> LINES = Stream.of(
                    "a\n",
                    "b\n",
                    "c\n",
                    "\n",
                    "\uFEFF",
                    " \n",
                    "tab\t \n",
                    "é😀\n",
                    "x",
                    "--- a/a\n",
                    "++ b/a\n",
                    "@@ -1 +1 @@\n",
                    "\\ No newline at end of file\n",
                    "diff --git a/a b/a\n",
                    "- \n",
                    "GIT binary patch\n",
                    "\f\u0085\u2028\n")
            .map(line -> new String(line.getBytes(UTF_8), ISO_8859_1))
            .toList();
    private static final List<String> ODD_LINES = List.of("a\r\n", "\r\n", "lone\rcr\n", "\r", "\032\n");
    private static final List<String> NOT_UTF_8 = List.of("caf\351\n", "\377\376a\0\n\0", "\0");

    private final Random random;
    private final boolean onlyUtf8;

    RandomEdits(long seed, boolean onlyUtf8) {
        this.random = new Random(seed);
        this.onlyUtf8 = onlyUtf8;
    }

    Tree files(int count) {
        List<Entry> files = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            files.add(anything(i < NAMES.size() ? NAMES.get(i) : i + pick(NAMES) + "/" + pick(NAMES)));
        }
        return Tree.of(files);
    }

    Tree edit(Tree before) {
        List<Entry> after = new ArrayList<>();
        for (Entry entry : before.entries()) {
            String path = entry.path();
            String elsewhere = "new/" + after.size() + "/" + pick(NAMES);
            switch (path.equals(".gitattributes") ? 0 : random.nextInt(14)) {
                case 0 -> after.add(entry);
                case 1 -> {}
                case 2 -> after.add(anything(path));
                case 3 -> after.add(anything(path + "/" + pick(NAMES)));
                case 4 -> after.add(anything(path.split("/", -1)[0]));
                case 5 -> after.add(entry.at(elsewhere));
                case 6 -> after.addAll(List.of(entry.at(elsewhere), anything(path + "/below")));
                case 7 -> after.addAll(List.of(entry, anything(elsewhere)));
                case 8 -> after.add(withOtherMode(random.nextBoolean() ? entry : entry.at(elsewhere)));
                case 9 -> after.add(entry.at(random.nextBoolean() ? path + "/moved" : path.split("/", -1)[0]));
                default -> after.add(entry.isLink() ? anything(path) : edited(entry));
            }
        }
        return Tree.of(after);
    }

    private Entry anything(String path) {
        if (random.nextInt(8) == 0) {
            return Entry.link(path, pick(TARGETS));
        }
        StringBuilder text = new StringBuilder();
        int style = random.nextInt(5);
        for (int lines = random.nextInt(4) == 0 ? random.nextInt(2) : random.nextInt(80); lines > 0; lines--) {
            text.append(line(style));
        }
        Entry file = Project.file(path, text.toString());
        return random.nextInt(4) == 0 ? withOtherMode(file) : file;
    }

    private Entry edited(Entry file) {
        StringBuilder text = new StringBuilder(new String(file.content().toBytes(), ISO_8859_1));
        int style = text.indexOf("\r\n") >= 0 ? 1 : random.nextInt(5);
        for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
            int from = text.indexOf("\n", random.nextInt(text.length() + 1)) + 1;
            int to = Math.max(from, text.indexOf("\n", from + random.nextInt(20)) + 1);
            text.replace(from, random.nextBoolean() ? from : to, random.nextBoolean() ? line(style) : "");
        }
        String bytes = random.nextInt(10) == 0 ? text.toString().replace("\r\n", "\n") : text.toString();
        return Entry.file(
                file.path(), file.executable(), Project.file("", bytes).content());
    }

    private String line(int style) {
        boolean odd = random.nextInt(25) == 0;
        return switch (style) {
            case 1 -> (odd && !onlyUtf8 ? NOT_UTF_8.get(0) : pick(LINES)).replace("\n", "\r\n");
            case 2 -> pick(odd ? ODD_LINES : LINES);
            case 3 -> pick(odd && !onlyUtf8 ? NOT_UTF_8 : LINES);
            default -> pick(LINES);
        };
    }

    private static Entry withOtherMode(Entry entry) {
        return entry.isLink() ? entry : Entry.file(entry.path(), !entry.executable(), entry.content());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
