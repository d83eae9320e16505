package dev.rivumi.agent.tool;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.OutputStream;

/** Keeps the start and, since that is where failures are reported, more of the end of output of any length. */
public final class OutputExcerpt extends OutputStream {
    /** About the most that one tool call shows the model. */
    static final int MAX_LENGTH = 24_000;

    private static final int HEAD = MAX_LENGTH / 3;
    private static final int TAIL = MAX_LENGTH - HEAD;

    private final byte[] kept = new byte[MAX_LENGTH];
    private long total;

    @Override
    public synchronized void write(int b) {
        kept[slot(total++)] = (byte) b;
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        for (int i = 0; i < length; i++) {
            kept[slot(total++)] = bytes[offset + i];
        }
    }

    /** Returns what was kept, and starts afresh. */
    public synchronized String take() {
        String text = text();
        total = 0;
        return text;
    }

    private String text() {
        if (total <= MAX_LENGTH) {
            return new String(kept, 0, (int) total, UTF_8);
        }
        byte[] tail = new byte[TAIL];
        for (int i = 0; i < TAIL; i++) {
            tail[i] = kept[slot(total - TAIL + i)];
        }
        return new String(kept, 0, HEAD, UTF_8) + "\n[... " + (total - MAX_LENGTH) + " bytes omitted ...]\n"
                + new String(tail, UTF_8);
    }

    private static int slot(long position) {
        return (int) (position < HEAD ? position : HEAD + (position - HEAD) % TAIL);
    }
}
