package dev.rivumi.runtime.store.payload;

import dev.rivumi.core.tree.Digest;
import dev.rivumi.core.tree.Spool;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.runtime.content.BlobAddress;
import dev.rivumi.runtime.content.BlobNode;
import dev.rivumi.runtime.content.ContentStore;
import dev.rivumi.runtime.content.TreeHolds;
import dev.rivumi.runtime.sql.Database;
import dev.rivumi.runtime.sql.Sql;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A request as the store knows it, under no policy: a small payload that names the roots of its trees. */
public final class StoredRequest {
    private static final int VERSION = 2;
    private static final String DIGEST_PREFIX = VERSION + ":";
    private static final int HEAP_BYTES_PER_RUN = 64 << 10;
    private static final int HEAP_BYTES_PER_ENTRY = 512;

    private final RequestFields fields;
    private final Map<String, Tree> trees = new HashMap<>();
    private final List<String> warnings;

    StoredRequest(RequestFields fields, Map<String, Tree> trees, List<String> warnings) {
        this.fields = fields;
        this.trees.putAll(trees);
        this.trees.values().removeIf(Tree::isEmpty);
        this.warnings = warnings;
    }

    /** Reads the request of an unfinished run. */
    public static StoredRequest read(Database database, ContentStore content, String runId, String owner) {
        byte[] payload =
                database.read(sql -> RunPayload.REQUEST.open(sql, runId).readAllBytes());
        try (DataInputStream in = new DataInputStream(new ByteArrayInputStream(payload))) {
            int version = in.read();
            if (version != VERSION) {
                throw new IllegalStateException(
                        version > VERSION
                                ? "A newer release stored this request. Upgrade Rivumi on every host."
                                : "The store has no readable request for this run. Submit it again.");
            }
            RequestFields fields = RequestFields.read(in);
            RequestFields roots = RequestFields.read(in);
            Map<String, Tree> trees = new HashMap<>();
            for (String name : roots.names()) {
                trees.put(
                        name,
                        content.read(owner, BlobAddress.parse(roots.text(name).orElseThrow())));
            }
            return new StoredRequest(fields, trees, RequestFields.readTexts(in));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    RequestFields fields() {
        return fields;
    }

    Set<String> treeNames() {
        return trees.keySet();
    }

    Tree tree(String name) {
        return trees.getOrDefault(name, Tree.EMPTY);
    }

    List<String> warnings() {
        return warnings;
    }

    public List<BlobNode> roots() {
        return trees.values().stream().map(BlobNode::of).toList();
    }

    /** Returns about how much heap a run of it takes. Files are streamed, so their sizes do not count. */
    public long heapBytes() {
        long entries =
                trees.values().stream().mapToLong(tree -> tree.entries().size()).sum();
        return HEAP_BYTES_PER_RUN
                + 2L * fields.text("instruction").orElse("").length()
                + HEAP_BYTES_PER_ENTRY * entries;
    }

    /** Writes and holds it, in a transaction in which its {@link #roots()} are stored. */
    public void insert(Sql sql, String runId, String owner) throws SQLException, IOException {
        RequestFields roots = rootAddresses();
        try (DataOutputStream out = new DataOutputStream(RunPayload.REQUEST.create(sql, runId))) {
            writeIdentity(out, roots);
            RequestFields.writeTexts(out, warnings);
        }
        for (String name : roots.names()) {
            TreeHolds.add(
                    sql,
                    runId,
                    TreeHolds.WHOLE_RUN,
                    owner,
                    BlobAddress.parse(roots.text(name).orElseThrow()));
        }
    }

    /** Returns what tells it from another request with the same idempotency key. Warnings are not part of that. */
    public String digest() {
        return DIGEST_PREFIX + digestOf(out -> writeIdentity(new DataOutputStream(out), rootAddresses()));
    }

    /** Returns whether this is the request that a stored digest, of any release, was taken of. */
    public boolean hasDigest(String digest) {
        return digest.startsWith(DIGEST_PREFIX)
                ? digest.equals(digest())
                : FirstRequestFormat.canHold(this)
                        && digest.equals(digestOf(out -> FirstRequestFormat.write(this, new DataOutputStream(out))));
    }

    private void writeIdentity(DataOutputStream out, RequestFields roots) throws IOException {
        out.writeByte(VERSION);
        fields.write(out);
        roots.write(out);
    }

    private RequestFields rootAddresses() {
        RequestFields roots = new RequestFields();
        trees.forEach((name, tree) -> roots.put(name, BlobNode.of(tree).address()));
        return roots;
    }

    private static String digestOf(Spool.Source bytes) {
        MessageDigest sha256 = Digest.sha256();
        try {
            bytes.writeTo(new DigestOutputStream(OutputStream.nullOutputStream(), sha256));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Digest.finish(sha256).toString();
    }
}
