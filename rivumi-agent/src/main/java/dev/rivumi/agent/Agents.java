package dev.rivumi.agent;

import dev.rivumi.agent.preset.CliPreset;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** The agents that come with Rivumi. */
public final class Agents {
    private Agents() {}

    /** Returns Rivumi's own agent, which needs nothing installed and works with OpenAI and Anthropic models. */
    public static BundledAgent bundled() {
        return new BundledAgent(Placement.AUTOMATIC, null);
    }

    /** Returns OpenAI's Codex CLI, for models that speak OpenAI Responses. */
    public static CliAgent codex() {
        return preset("codex.json");
    }

    /** Returns Anthropic's Claude Code, for models that speak Anthropic Messages. */
    public static CliAgent claudeCode() {
        return preset("claude-code.json");
    }

    /** Returns the pi coding agent, for OpenAI and Anthropic models. */
    public static CliAgent pi() {
        return preset("pi.json");
    }

    /** Returns opencode, for OpenAI and Anthropic models. */
    public static CliAgent opencode() {
        return preset("opencode.json");
    }

    /**
     * Reads a preset for another command-line agent, in the JSON form that the manual gives. A preset chooses a command,
     * so it must come from the operator. The caller closes the stream.
     *
     * @throws IllegalArgumentException if it is not a valid preset, saying where and why
     */
    public static CliAgent fromPreset(InputStream json) throws IOException {
        return new CliAgent(CliPreset.read(json), List.of());
    }

    private static CliAgent preset(String resource) {
        try (InputStream json = Objects.requireNonNull(Agents.class.getResourceAsStream(resource), resource)) {
            return fromPreset(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
