package dev.rivumi.git.eol;

import static dev.rivumi.git.diff.Project.file;
import static dev.rivumi.git.diff.Project.tree;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.git.diff.Project;
import dev.rivumi.request.RunRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(OS.LINUX)
class LineEndsTest {
    private static final List<String> NAMES = List.of("a.bat", "b.txt", "c d", "#e", "f");
    private static final List<String> PATTERNS = List.of(
            "*",
            "*.bat",
            "/b.txt",
            "\"c d\"",
            "\\#e",
            "[a-c]*",
            "in/*",
            "**/deep/*",
            "in/**",
            "in",
            "in/",
            "!f",
            "# f",
            "?");
    private static final List<String> SETTINGS = List.of(
            "text",
            "-text",
            "!text",
            "text=auto",
            "text=other",
            "eol=lf",
            "eol=crlf",
            "!eol",
            "crlf",
            "-crlf",
            "crlf=input",
            "binary",
            "-binary",
            "dos",
            "diff=x");
    private static final List<String> CONTENTS = List.of(
            "a\nb\n",
            "a\r\nb\r\n",
            "a\r\nb\n",
            "a\rb\r\n\r",
            "\0\r\n\n",
            "a\r\n\032",
            "\1\1\n",
            "a\r\r\n",
            "",
            "x".repeat(4095) + "\r\n",
            "x".repeat(200) + "\1\n");

    @TempDir
    Path temp;

    @ParameterizedTest
    @CsvSource({"1,false,lf", "2,false,crlf", "3,true,lf", "4,input,native", "5,false,native", "6,true,crlf"})
    void randomRulesConvertAsGitDoes(long seed, String autocrlf, String eol) throws Exception {
        Random random = new Random(seed);
        Project project = new Project(temp.resolve("project")).init();
        project.git("config", "core.autocrlf", autocrlf);
        project.git("config", "core.eol", eol);
        project.git("config", "core.attributesFile", temp.resolve("global").toString());
        project.write(
                file("../global", "[attr]dos -text\n" + rules(random, 2)),
                file(".gitattributes", "[attr]dos text eol=crlf\r\n" + rules(random, 2)),
                file(".git/info/attributes", "f " + pick(random, SETTINGS)));
        List<Entry> files = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            project.write(file("sub/" + i + "/.gitattributes", rules(random, 5)));
            for (String folder : List.of("/", "/in/", "/in/deep/")) {
                for (String name : NAMES) {
                    files.add(file(i + folder + name, pick(random, CONTENTS)));
                }
            }
        }
        RunRequest request = project.at("sub").write(Tree.of(files)).load();
        LineEnds lineEnds = LineEnds.of(request.tree(), request.repository());

        project.commit();
        project.git("checkout-index", "--all", "--prefix=../out/");
        project.write(file(".git/info/attributes", "* -text")).git("checkout-index", "--all", "--prefix=../blobs/");

        for (Entry file : files) {
            LineEndConversion conversion = lineEnds.conversion(file.path());
            Content stored = conversion.toStored(file.content());
            assertThat(text(stored))
                    .as("%s %s", file.path(), conversion)
                    .isEqualTo(project.read("../blobs/sub/" + file.path()));
            assertThat(text(conversion.toCheckout(stored)))
                    .as("%s %s", file.path(), conversion)
                    .isEqualTo(project.read("../out/sub/" + file.path()));
        }
    }

    @Test
    void aPatternBuiltToBacktrackIsMatchedAtOnce() throws IOException {
        LineEnds lineEnds =
                LineEnds.of(tree(file(".gitattributes", "*a".repeat(100) + "*b* text\n[attr]x x\n* x")), Tree.EMPTY);

        assertThat(lineEnds.conversion("a".repeat(250))).isEqualTo(LineEndConversion.NONE);
        assertThat(lineEnds.conversion("a".repeat(250) + "b").kind()).isEqualTo(LineEndConversion.Kind.TEXT);
    }

    @Test
    void aHostileRepositoryTreeIsBoundedAndCannotLeadOut() throws IOException {
        assertThat(LineEnds.of(Tree.EMPTY, tree(file(LineEnds.FOLDER, "../.git")))
                        .prefix())
                .isEmpty();
        assertThatThrownBy(() -> LineEnds.of(Tree.EMPTY, tree(file(LineEnds.INFO_ATTRIBUTES, "a b\n".repeat(500_000)))))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("too large or complex");
    }

    private static String rules(Random random, int count) {
        StringBuilder rules = new StringBuilder();
        for (int i = 0; i < count; i++) {
            rules.append(pick(random, PATTERNS) + " " + pick(random, SETTINGS) + "\t" + pick(random, SETTINGS) + "\n");
        }
        return rules.toString();
    }

    private static String pick(Random random, List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static String text(Content content) {
        return new String(content.toBytes(), ISO_8859_1);
    }
}
