package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.git.eol.SandboxLineEnds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Turns files and links into the bytes that git stores for them. */
record StoredForm(SandboxLineEnds lineEnds) {
    List<Content> of(List<Entry> entries) throws IOException {
        List<Content> blobs = new ArrayList<>(entries.size());
        for (Entry entry : entries) {
            blobs.add(
                    entry.isLink()
                            ? Content.of(entry.linkTarget().getBytes(UTF_8))
                            : lineEnds.conversion(entry.path()).toStored(entry.content()));
        }
        return blobs;
    }
}
