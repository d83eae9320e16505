package dev.rivumi.examples.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.CommandResult;
import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.SandboxException;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** The tools of one conversation, annotated for both frameworks. An application keeps only its own annotations. */
public final class PythonTools {
    static final String SYSTEM_PROMPT =
            "You analyse the user's data in data.csv by running Python. There is no network,"
                    + " so use what is installed. To show a chart, save it as a PNG and attach it.";

    private static final String RUN = "Runs a Python script. Files last for the conversation; variables do not.";
    private static final String ATTACH = "Attaches a PNG file to your answer.";
    private static final byte[] PNG_SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'};
    private static final int MAX_IMAGE_BYTES = 5 << 20;
    private static final int MAX_IMAGES = 8;

    private final Sandbox sandbox;
    private final Map<String, byte[]> attached = new LinkedHashMap<>();

    PythonTools(Sandbox sandbox) {
        this.sandbox = sandbox;
    }

    // snippet tool
    @dev.langchain4j.agent.tool.Tool(RUN)
    @org.springframework.ai.tool.annotation.Tool(description = RUN)
    public String runPython(String code) {
        CommandResult result = sandbox.run(Command.of("python3", "-")
                .withStdin(code.getBytes(UTF_8))
                .withTimeout(Duration.ofMinutes(1))
                .withMaxOutputBytes(16_000));
        String ending = result.timedOut() ? "Timed out." : "Exit code " + result.exitCode() + ".";
        return ending + "\n" + result.stdout().text() + result.stderr().text();
    }
    // end snippet

    @dev.langchain4j.agent.tool.Tool(ATTACH)
    @org.springframework.ai.tool.annotation.Tool(description = ATTACH)
    public synchronized String attachImage(String path) {
        if (attached.size() == MAX_IMAGES) {
            return "Not attached: an answer holds at most " + MAX_IMAGES + " images.";
        }
        byte[] image;
        try {
            image = sandbox.read(path, MAX_IMAGE_BYTES);
        } catch (SandboxException | IllegalArgumentException e) {
            return "Not attached: " + e.getMessage();
        }
        // The model chose these bytes. They must not reach a browser as, say, HTML.
        if (!Arrays.equals(Arrays.copyOf(image, PNG_SIGNATURE.length), PNG_SIGNATURE)) {
            return "Not attached: it is not a PNG.";
        }
        attached.put(path, image);
        return "Attached.";
    }

    synchronized Map<String, byte[]> takeImages() {
        Map<String, byte[]> images = new LinkedHashMap<>(attached);
        attached.clear();
        return images;
    }
}
