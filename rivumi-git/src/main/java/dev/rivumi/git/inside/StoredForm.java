package dev.rivumi.git.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import java.util.List;

/** Turns files and links into the bytes that git stores for them. */
final class StoredForm {
    List<Content> of(List<Entry> entries) {
        return entries.stream()
                .map(entry -> entry.isLink() ? Content.of(entry.linkTarget().getBytes(UTF_8)) : entry.content())
                .toList();
    }
}
