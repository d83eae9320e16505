package dev.rivumi.sandbox;

/**
 * The size of a terminal, in characters.
 *
 * @param columns its width, from 1 to 65,535
 * @param rows its height, from 1 to 65,535
 */
public record TerminalSize(int columns, int rows) {
    /** Refuses a size that no terminal can have. */
    public TerminalSize {
        if (Math.min(columns, rows) < 1 || Math.max(columns, rows) > 0xFFFF) {
            throw new IllegalArgumentException(
                    "A terminal has 1 to 65,535 columns and rows, not " + columns + " by " + rows + ".");
        }
    }
}
