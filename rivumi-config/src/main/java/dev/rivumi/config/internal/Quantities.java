package dev.rivumi.config.internal;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations and sizes. A number without a unit is refused, since readers disagree on what it means. */
public final class Quantities {
    private static final String NUMBER = "(\\d{1,15}(?:\\.\\d{1,9})?) ?";
    private static final Pattern TIME = Pattern.compile("\\G" + NUMBER + "(ms|s|m|h|d) ?");
    private static final Pattern SIZE = Pattern.compile(NUMBER + "(?:b|([kmgt])(?:i?b|i)?)", Pattern.CASE_INSENSITIVE);
    private static final Map<String, Long> MILLISECONDS =
            Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Quantities() {}

    public static Duration duration(String written) {
        String text = written.strip();
        BigDecimal total = BigDecimal.ZERO;
        int end = 0;
        for (Matcher part = TIME.matcher(text); part.find(); end = part.end()) {
            total = total.add(times(part.group(1), Objects.requireNonNull(MILLISECONDS.get(part.group(2)))));
        }
        if (end == 0 || end < text.length()) {
            throw new IllegalArgumentException("Write a duration with its unit, like 30s, 10m, 1h30m or 7d.");
        }
        return Duration.ofMillis(within(total, Long.MAX_VALUE));
    }

    public static long bytes(String written) {
        return bytes(written, Long.MAX_VALUE);
    }

    public static int intBytes(String written) {
        return (int) bytes(written, Integer.MAX_VALUE);
    }

    private static long bytes(String written, long most) {
        Matcher size = SIZE.matcher(written.strip());
        if (!size.matches()) {
            throw new IllegalArgumentException("Write a size with its unit, like 64KB, 512MB or 2GB.");
        }
        int power = size.group(2) == null ? 0 : 1 + "KMGT".indexOf(size.group(2).toUpperCase(Locale.ROOT));
        return within(times(size.group(1), 1L << (10 * power)), most);
    }

    private static BigDecimal times(String number, long unit) {
        return new BigDecimal(number).multiply(BigDecimal.valueOf(unit));
    }

    private static long within(BigDecimal amount, long most) {
        if (amount.compareTo(BigDecimal.valueOf(most)) > 0) {
            throw new IllegalArgumentException("That is too large. Give less.");
        }
        return amount.longValue();
    }
}
