package dev.rivumi.gateway.secrets;

import okio.Buffer;

/** Every four neighbouring letters or digits of some texts, in any letter case. It takes 230 KB, so keep none. */
final class FourGrams {
    /** The digits and letters count from 1, and every other byte as 0. */
    private static final int SYMBOLS = Character.MAX_RADIX + 1;

    private static final byte[] SYMBOL_OF = new byte[256];

    static {
        for (int c = 0; c < 128; c++) {
            SYMBOL_OF[c] = (byte) (Character.digit(c, Character.MAX_RADIX) + 1);
        }
    }

    private final long[] present = new long[SYMBOLS * SYMBOLS * SYMBOLS * SYMBOLS / Long.SIZE + 1];

    /** Reads the texts without consuming them. */
    FourGrams(Buffer... texts) {
        for (Buffer text : texts) {
            add(text);
        }
    }

    boolean contains(String four) {
        int index = four.chars().reduce(0, (before, c) -> before * SYMBOLS + SYMBOL_OF[c]);
        return (present[index >>> 6] & 1L << index) != 0;
    }

    private void add(Buffer text) {
        Buffer rest = text.copy();
        byte[] chunk = new byte[(int) Math.min(rest.size(), 8 << 10)];
        int lastOne = 0;
        int lastTwo = 0;
        int lastThree = 0;
        while (!rest.exhausted()) {
            int length = rest.read(chunk);
            for (int at = 0; at < length; at++) {
                int symbol = SYMBOL_OF[chunk[at] & 0xff];
                int index = lastThree * SYMBOLS + symbol;
                present[index >>> 6] |= 1L << index;
                lastThree = lastTwo * SYMBOLS + symbol;
                lastTwo = lastOne * SYMBOLS + symbol;
                lastOne = symbol;
            }
        }
    }
}
