package dev.rivumi.git.eol;

import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;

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
        try (InputStream in = new DigestInputStream(new Converting(source.open(), toCrlf), sha256)) {
            long size = in.transferTo(OutputStream.nullOutputStream());
            return new ConvertedContent(Digest.finish(sha256), size, source, toCrlf);
        }
    }

    @Override
    public InputStream open() throws IOException {
        return new Converting(source.open(), toCrlf);
    }

    private static final class Converting extends InputStream {
        private final InputStream source;
        private final boolean toCrlf;
        private final byte[] input = new byte[4096];
        private final byte[] output = new byte[2 * input.length + 1];
        private int position;
        private int limit;

        /** A CR is held back until the next byte shows whether it ends a line. */
        private boolean heldCr;

        Converting(InputStream source, boolean toCrlf) {
            this.source = source;
            this.toCrlf = toCrlf;
        }

        @Override
        public int read() throws IOException {
            return fill() ? output[position++] & 0xFF : -1;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (length > 0 && !fill()) {
                return -1;
            }
            int count = Math.min(length, limit - position);
            System.arraycopy(output, position, bytes, offset, count);
            position += count;
            return count;
        }

        @Override
        public void close() throws IOException {
            source.close();
        }

        private boolean fill() throws IOException {
            for (int count = 0; position == limit && count >= 0; ) {
                position = 0;
                limit = 0;
                count = source.read(input);
                for (int i = 0; i < count; i++) {
                    if (input[i] == '\n' ? toCrlf : heldCr) {
                        output[limit++] = '\r';
                    }
                    heldCr = input[i] == '\r';
                    if (!heldCr) {
                        output[limit++] = input[i];
                    }
                }
                if (count < 0 && heldCr) {
                    output[limit++] = '\r';
                    heldCr = false;
                }
            }
            return position < limit;
        }
    }
}
