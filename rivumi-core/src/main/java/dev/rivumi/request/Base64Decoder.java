package dev.rivumi.request;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;

/**
 * Decodes what is written to it, a block at a time. It accepts the line breaks that the base64 command adds, and
 * throws {@link CharacterCodingException} for any other stray character. The JDK's stream ignores what follows padding.
 */
final class Base64Decoder extends Writer {
    private final OutputStream out;
    private final byte[] block = new byte[4 << 10];
    private int size;

    Base64Decoder(OutputStream out) {
        this.out = out;
    }

    @Override
    public void write(char[] text, int offset, int length) throws IOException {
        for (int i = offset; i < offset + length; i++) {
            if (text[i] != '\r' && text[i] != '\n') {
                add(text[i]);
            }
        }
    }

    @Override
    public void flush() {}

    @Override
    public void close() throws IOException {
        decodeBlock();
    }

    private void add(char digit) throws IOException {
        if (digit > '~' || (size == block.length && block[size - 1] == '=')) {
            throw new CharacterCodingException();
        }
        if (size == block.length) {
            decodeBlock();
        }
        block[size++] = (byte) digit;
    }

    private void decodeBlock() throws IOException {
        byte[] digits = Arrays.copyOf(block, size);
        size = 0;
        try {
            out.write(Base64.getDecoder().decode(digits));
        } catch (IllegalArgumentException e) {
            throw new CharacterCodingException();
        }
    }
}
