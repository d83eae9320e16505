package dev.rivumi.agent;

import dev.rivumi.runtime.PythonResult;
import java.util.List;

/**
 * What a call of one of the {@link SandboxTools} gave. All of it is untrusted.
 *
 * @param text the answer for the model, of about 24,000 characters at most
 * @param images the plots that Python made, which the text only counts
 * @param failed whether the call could not be carried out, or its Python raised an error; an exit code does not count
 */
public record ToolOutput(String text, List<PythonResult.Image> images, boolean failed) {
    /** Copies the images. */
    public ToolOutput {
        images = List.copyOf(images);
    }
}
