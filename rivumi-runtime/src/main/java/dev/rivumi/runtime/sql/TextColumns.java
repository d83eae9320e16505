package dev.rivumi.runtime.sql;

/** Escapes what a text column cannot hold (NUL, half a surrogate pair) so that any string comes back as it went in. */
final class TextColumns {
    /** SUB, which ordinary text does not hold, so that it is stored as it is. */
    private static final char ESCAPE = 0x1A;

    private TextColumns() {}

    static String encode(String text) {
        if (text.codePoints().noneMatch(TextColumns::needsEscape)) {
            return text;
        }
        StringBuilder encoded = new StringBuilder();
        text.codePoints().forEach(point -> {
            if (needsEscape(point)) {
                encoded.append(ESCAPE).append(Integer.toHexString(0x10000 | point), 1, 5);
            } else {
                encoded.appendCodePoint(point);
            }
        });
        return encoded.toString();
    }

    static String decode(String encoded) {
        StringBuilder text = new StringBuilder(encoded.length());
        int from = 0;
        for (int at = encoded.indexOf(ESCAPE); at >= 0; at = encoded.indexOf(ESCAPE, from)) {
            text.append(encoded, from, at).append((char) Integer.parseInt(encoded, at + 1, at + 5, 16));
            from = at + 5;
        }
        return from == 0
                ? encoded
                : text.append(encoded, from, encoded.length()).toString();
    }

    private static boolean needsEscape(int point) {
        return point == 0 || point == ESCAPE || Character.getType(point) == Character.SURROGATE;
    }
}
