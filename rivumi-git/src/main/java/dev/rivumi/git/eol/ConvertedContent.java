package dev.rivumi.git.eol;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import org.eclipse.jgit.lib.CoreConfig.EolStreamType;
import org.eclipse.jgit.util.io.EolStreamTypeUtil;

/** Content with every line end made LF, or CRLF, as it is read. A lone CR stays. */
final class ConvertedContent extends Content {
    private final Content source;
    private final boolean toCrlf;

    private ConvertedContent(Digest digest, long size, Content source, boolean toCrlf) {
        super(digest, size);
        this.source = source;
        this.toCrlf = toCrlf;
    }

    static Content of(Content source, boolean toCrlf) throws IOException {
        MessageDigest sha256 = Digest.sha256();
        try (InputStream in = new DigestInputStream(convert(source, toCrlf), sha256)) {
            long size = in.transferTo(OutputStream.nullOutputStream());
            return new ConvertedContent(Digest.finish(sha256), size, source, toCrlf);
        }
    }

    @Override
    public InputStream open() throws IOException {
        return convert(source, toCrlf);
    }

    private static InputStream convert(Content source, boolean toCrlf) throws IOException {
        return EolStreamTypeUtil.wrapInputStream(
                source.open(), toCrlf ? EolStreamType.TEXT_CRLF : EolStreamType.TEXT_LF);
    }
}
