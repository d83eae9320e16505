package dev.rivumi.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.internal.PathRules;
import dev.rivumi.request.SourceFile;
import dev.rivumi.testkit.model.ModelRequestInvariants;
import java.util.List;

/** Any bytes are tried as a request to the scripted model, and as a canned patch, which changes only valid paths. */
public final class TestkitFuzzer {
    private static final List<SourceFile> FILES =
            List.of(SourceFile.binary("a", "one\ntwo\n".getBytes(UTF_8)), SourceFile.link("b", "a"));

    private TestkitFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        ModelRequestInvariants.check(input);
        CannedPatch.changes(new String(input, UTF_8), FILES)
                .ifPresent(changes -> changes.files()
                        .forEach(file ->
                                assertThat(PathRules.problem(file.path())).isEmpty()));
    }
}
