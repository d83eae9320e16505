package dev.rivumi.request;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import java.io.CharConversionException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.charset.CodingErrorAction;

/** A request's bytes, up to a cap. */
final class CappedRequestBody extends FilterInputStream {
    /** The body passed its cap. */
    static final class TooLargeException extends IOException {
        private static final long serialVersionUID = 1L;
    }

    private long left;

    private CappedRequestBody(InputStream in, long maxBytes) {
        super(in);
        left = maxBytes;
    }

    /**
     * Jackson names the encoding, but its own decoding would let broken UTF-16 pass. Here a broken character becomes a
     * raw NUL, which JSON allows nowhere, so the parser refuses it and says where it is.
     */
    static Reader text(InputStream in, long maxBytes) throws IOException {
        byte[] head = in.readNBytes(4);
        PushbackInputStream whole = new PushbackInputStream(in, 4);
        whole.unread(head);
        return new InputStreamReader(
                new CappedRequestBody(whole, maxBytes),
                new Encodings()
                        .of(head)
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith("\0"));
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        int count = in.read(target, offset, (int) Math.min(length - 1L, left) + 1);
        left -= Math.max(count, 0);
        if (left < 0) {
            throw new TooLargeException();
        }
        return count;
    }

    private static final class Encodings extends JsonFactory {
        private static final long serialVersionUID = 1L;

        Charset of(byte[] head) throws IOException {
            try {
                return Charset.forName(new ByteSourceJsonBootstrapper(
                                _createContext(ContentReference.unknown(), false), head, 0, head.length)
                        .detectEncoding()
                        .getJavaName());
            } catch (CharConversionException e) {
                throw new ProblemList().fatal(RequestProblem.INVALID_JSON, "", SyntaxErrors.BROKEN_TEXT + ".");
            }
        }
    }
}
