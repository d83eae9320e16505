package dev.rivumi.core.internal;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import java.util.Collection;
import java.util.Map;

/** What a server adds to the reading of one caller's request. Either method may refuse the request. */
public interface ServerHooks {
    /** Has no content, and no bound on the heap. */
    ServerHooks NONE = new ServerHooks() {
        @Override
        public Map<Digest, Content> find(Collection<Digest> digests) {
            return Map.of();
        }

        @Override
        public void hold(long heapBytes) {}
    };

    /** Returns those of the contents that the caller has uploaded. */
    Map<Digest, Content> find(Collection<Digest> digests);

    /** Is told about how much heap the request takes so far, before it takes much more. */
    void hold(long heapBytes);
}
