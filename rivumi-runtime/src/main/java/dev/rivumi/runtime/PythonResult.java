package dev.rivumi.runtime;

import java.util.Base64;
import java.util.List;
import java.util.Optional;

/**
 * What one cell of a {@link PythonSession} gave. All of it is untrusted.
 *
 * @param text what it and its subprocesses printed on both streams, in order
 * @param value the {@code repr} of its last statement, if that is an expression and not {@code None}
 * @param error the traceback, or why the interpreter ended
 * @param images the matplotlib figures that it showed or left open
 * @param timedOut whether it was interrupted when its time was up
 * @param variablesLost whether the interpreter ended, so that the next cell starts with no variables
 */
public record PythonResult(
        String text,
        Optional<String> value,
        Optional<String> error,
        List<Image> images,
        boolean timedOut,
        boolean variablesLost) {
    /** Copies the images. */
    public PythonResult {
        images = List.copyOf(images);
    }

    /**
     * A PNG image.
     *
     * @param base64 its bytes, in the form in which models and browsers take them
     */
    public record Image(String base64) {
        /** Returns its bytes. */
        public byte[] bytes() {
            return Base64.getDecoder().decode(base64);
        }

        /** Gives only the size. */
        @Override
        public String toString() {
            return "Image[" + base64.length() + " characters]";
        }
    }

    /** Returns whether it ran to its end in time. */
    public boolean succeeded() {
        return error.isEmpty() && !timedOut;
    }
}
