package dev.rivumi.runtime.content;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Page;
import dev.rivumi.core.tree.Tree;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Something to be stored, with all that it refers to. Stores keep these layouts, so they never change. */
public final class BlobNode {
    /** Bounds the references that one transaction must count, however many pages a tree has. */
    private static final int MAX_INDEX_CHILDREN = 512;

    private final BlobAddress address;
    private final Supplier<Content> content;
    private final Supplier<List<BlobNode>> children;

    private BlobNode(int level, Digest digest, Supplier<Content> content, Supplier<List<BlobNode>> children) {
        this.address = new BlobAddress(level, digest);
        this.content = content;
        this.children = children;
    }

    /** Returns the root of a tree. */
    public static BlobNode of(Tree tree) {
        List<BlobNode> blobs = tree.pages().stream().map(BlobNode::of).toList();
        for (int level = BlobAddress.PAGE + 1; blobs.size() != 1; level++) {
            List<BlobNode> indexes = new ArrayList<>();
            for (List<BlobNode> some : blobs.isEmpty() ? List.of(blobs) : Batches.ofSize(MAX_INDEX_CHILDREN, blobs)) {
                indexes.add(index(level, some));
            }
            blobs = indexes;
        }
        return blobs.get(0);
    }

    static BlobNode of(Content file) {
        return new BlobNode(BlobAddress.FILE, file.digest(), () -> file, List::of);
    }

    /** Returns the digests that the bytes of a page or an index refer to, in order. */
    static List<Digest> childrenIn(int level, byte[] bytes) {
        List<Digest> children = new ArrayList<>();
        if (level == BlobAddress.PAGE) {
            Page.decode(bytes, (digest, size) -> {
                children.add(digest);
                return Content.EMPTY;
            });
        } else {
            for (ByteBuffer index = ByteBuffer.wrap(bytes); index.hasRemaining(); ) {
                children.add(Digest.read(index));
            }
        }
        return children;
    }

    public BlobAddress address() {
        return address;
    }

    Content content() {
        return content.get();
    }

    List<BlobNode> children() {
        return children.get();
    }

    private static BlobNode of(Page page) {
        Supplier<List<BlobNode>> files = () -> page.entries().stream()
                .filter(entry -> entry.size() > 0)
                .map(entry -> of(entry.content()))
                .toList();
        return new BlobNode(BlobAddress.PAGE, page.digest(), () -> Content.of(page.encode()), files);
    }

    private static BlobNode index(int level, List<BlobNode> children) {
        ByteBuffer digests = ByteBuffer.allocate(children.size() * Digest.BYTES);
        children.forEach(child -> child.address.digest().write(digests));
        Content content = Content.of(digests.array());
        return new BlobNode(level, content.digest(), () -> content, () -> children);
    }
}
