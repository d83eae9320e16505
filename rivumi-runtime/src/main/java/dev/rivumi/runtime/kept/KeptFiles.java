package dev.rivumi.runtime.kept;

import dev.rivumi.core.tree.Tree;
import dev.rivumi.run.KeptFile;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a request's {@code keep} brought back from a check sandbox.
 *
 * @param warnings name what it did not
 */
public record KeptFiles(Tree files, List<String> warnings) {
    public static final KeptFiles NOTHING = new KeptFiles(Tree.EMPTY, List.of());

    public KeptFiles warning(String sentence) {
        return new KeptFiles(
                files,
                Stream.concat(warnings.stream(), Stream.of(sentence)).distinct().toList());
    }

    public List<KeptFile> listing() {
        return files.entries().stream()
                .map(file -> new KeptFile(
                        file.path(), file.size(), file.content().digest().toString()))
                .toList();
    }
}
