package dev.rivumi.bench;

/** A bound that a figure, or its ratio to a baseline, should keep. */
public record Target(boolean isUpper, double bound) {
    public static Target atMost(double bound) {
        return new Target(true, bound);
    }

    public static Target atLeast(double bound) {
        return new Target(false, bound);
    }

    String judge(double value, String unit) {
        boolean met = isUpper ? value <= bound : value >= bound;
        return "target " + (isUpper ? "at most " : "at least ") + Report.number(bound) + unit + ": "
                + (met ? "met" : "MISSED");
    }
}
