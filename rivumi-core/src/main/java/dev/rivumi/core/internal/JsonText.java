package dev.rivumi.core.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PushbackInputStream;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;

/** Turns a JSON document, in whichever Unicode encoding it was saved, into text for a parser. */
public final class JsonText {
    private JsonText() {}

    /**
     * Jackson names the encoding, but its own decoding would replace broken characters. Here one becomes a raw NUL,
     * which JSON allows nowhere, so the parser refuses it and says where it is.
     *
     * @throws java.io.CharConversionException if the first bytes fit no encoding
     */
    public static Reader of(InputStream json) throws IOException {
        byte[] head = json.readNBytes(4);
        PushbackInputStream whole = new PushbackInputStream(json, 4);
        whole.unread(head);
        CharsetDecoder decoder = Encodings.INSTANCE.of(head).newDecoder();
        return withoutMarks(new InputStreamReader(
                whole, decoder.onMalformedInput(CodingErrorAction.REPLACE).replaceWith("\0")));
    }

    public static Reader of(String json) throws IOException {
        return withoutMarks(new StringReader(json));
    }

    private static Reader withoutMarks(Reader json) throws IOException {
        PushbackReader text = new PushbackReader(json);
        int first = text.read();
        while (first == '\uFEFF') {
            first = text.read();
        }
        if (first >= 0) {
            text.unread(first);
        }
        return text;
    }

    private static final class Encodings extends JsonFactory {
        private static final long serialVersionUID = 1L;
        static final Encodings INSTANCE = new Encodings();

        Charset of(byte[] head) throws IOException {
            IOContext context = _createContext(ContentReference.unknown(), false);
            return Charset.forName(new ByteSourceJsonBootstrapper(context, head, 0, head.length)
                    .detectEncoding()
                    .getJavaName());
        }
    }
}
