package dev.rivumi.core.tree;

import java.util.Collection;
import java.util.Map;

/**
 * A host's content, as a server needs it to take a request in parts. Owners share nothing. Thread-safe. Both methods
 * refuse as a submission does if the store is down or full.
 */
public interface Uploads {
    /**
     * Returns those of the contents that the owner has, and renews their time. One may still be collected before it
     * is submitted; the submission is then refused as {@code content_missing}.
     */
    Map<Digest, Content> find(String owner, Collection<Digest> digests);

    /** Keeps the contents for the owner, until they have gone unneeded for the store's stated time. */
    void add(String owner, Collection<Content> contents);
}
