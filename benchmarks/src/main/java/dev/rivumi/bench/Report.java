package dev.rivumi.bench;

import java.math.BigDecimal;
import java.math.MathContext;

/** Prints one row for each figure: the subject, ours, the baseline's, their ratio, and the verdict. */
public final class Report {
    private Report() {}

    /** Compares median times as ours over the baseline's: "at most 2.5 times as long". */
    public static void time(String subject, Timings ours, String baselineName, Timings baseline, Target target) {
        compare(subject, ours, baselineName, baseline, ours.medianMillis() / baseline.medianMillis(), "time", target);
    }

    /** Compares median times as the baseline's over ours: "at least 10 times as fast". */
    public static void speed(String subject, Timings ours, String baselineName, Timings baseline, Target target) {
        compare(subject, ours, baselineName, baseline, baseline.medianMillis() / ours.medianMillis(), "speed", target);
    }

    /** Compares two rates, such as MB/s, as ours over the baseline's. */
    public static void rate(
            String subject, double ours, String baselineName, double baseline, String unit, Target target) {
        String suffix = " " + unit;
        compare(
                subject,
                number(ours) + suffix,
                baselineName,
                number(baseline) + suffix,
                ours / baseline,
                "speed",
                target);
    }

    /** Holds a median time to a target in milliseconds. */
    public static void millis(String subject, Timings ours, Target target) {
        row(subject, ours.toString(), target.judge(ours.medianMillis(), " ms"));
    }

    /** Holds any other figure to a target in the same unit. */
    public static void value(String subject, double value, String unit, Target target) {
        row(subject, number(value) + " " + unit, target.judge(value, " " + unit));
    }

    /** Prints a figure that has no target. */
    public static void note(String subject, Object figure) {
        row(subject, figure.toString());
    }

    /** Three significant digits, which is more than any benchmark here can repeat. */
    static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    private static void compare(
            String subject, Object ours, String baselineName, Object baseline, double ratio, String of, Target target) {
        row(
                subject,
                "Rivumi " + ours,
                baselineName + " " + baseline,
                number(ratio) + "x the " + of,
                target.judge(ratio, "x"));
    }

    private static void row(String subject, String... cells) {
        System.out.printf("%-44s | %s%n", subject, String.join(" | ", cells));
    }
}
