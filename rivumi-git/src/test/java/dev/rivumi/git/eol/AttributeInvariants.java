package dev.rivumi.git.eol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Content;
import java.io.IOException;
import java.util.List;

/** Any bytes work as an attributes file, and one in a folder says nothing about the files outside it. */
public final class AttributeInvariants {
    private AttributeInvariants() {}

    public static void check(byte[] file) throws IOException {
        GitAttributes ofRoot = new GitAttributes();
        ofRoot.add("", Content.of(file));
        GitAttributes ofFolder = new GitAttributes();
        ofFolder.add("other", Content.of(file));
        for (String path : List.of("a", "a/b.c", "a/é/[x] /-")) {
            ofRoot.of(path).keySet().forEach(name -> assertThat(name).doesNotContain(" ", "\n"));
            assertThat(ofFolder.of(path)).isEmpty();
        }
    }
}
