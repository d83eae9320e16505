package dev.rivumi.config;

import static java.util.Objects.requireNonNullElse;

import dev.rivumi.agent.Agents;
import dev.rivumi.agent.BundledAgent;
import dev.rivumi.agent.CliAgent;
import dev.rivumi.agent.Placement;
import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.runtime.Agent;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The agent of every run: a preset, a preset's file or a command.
 *
 * @param preset An agent that comes with Rivumi. The default is the bundled one.
 * @param presetFile A JSON file that describes another command-line agent.
 * @param command Any program that reads the RIVUMI_ variables.
 * @param installedIn The folders of this machine in which a command-line agent is installed. They are mounted read-only.
 * @param placement Whether the bundled agent runs inside the sandbox or beside it.
 */
public record AgentSettings(
        @Nullable Preset preset,
        @Nullable Path presetFile,
        @Nullable String command,
        @Nullable List<Path> installedIn,
        @Nullable Placement placement) {

    /** The agents that come with Rivumi. */
    public enum Preset {
        /** Rivumi's own agent. */
        BUNDLED,
        /** OpenAI's Codex CLI. */
        CODEX,
        /** Anthropic's Claude Code. */
        CLAUDE_CODE,
        /** The pi coding agent. */
        PI,
        /** opencode. */
        OPENCODE
    }

    Agent toAgent(SettingPath at) {
        at.atMostOne("preset, preset-file and command", preset, presetFile, command);
        Agent agent = at.with(ofPreset(), "preset-file", presetFile, (unused, file) -> read(file));
        agent = at.with(agent, "command", command, (unused, line) -> Agent.command(CommandWords.split(line)));
        agent = at.with(agent, "installed-in", installedIn, AgentSettings::installed);
        return at.with(agent, "placement", placement, AgentSettings::placed);
    }

    private Agent ofPreset() {
        return switch (requireNonNullElse(preset, Preset.BUNDLED)) {
            case BUNDLED -> Agents.bundled();
            case CODEX -> Agents.codex();
            case CLAUDE_CODE -> Agents.claudeCode();
            case PI -> Agents.pi();
            case OPENCODE -> Agents.opencode();
        };
    }

    private static Agent read(Path file) {
        try (InputStream json = Files.newInputStream(file)) {
            return Agents.fromPreset(json);
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot read " + file + ". Check its path and its permissions.", e);
        }
    }

    private static Agent installed(Agent agent, List<Path> folders) {
        if (agent instanceof CliAgent program) {
            return program.installedIn(folders.toArray(Path[]::new));
        }
        throw new IllegalArgumentException(
                "Only the preset of a command-line agent has it. Use an environment's mounts.");
    }

    private static Agent placed(Agent agent, Placement placement) {
        if (agent instanceof BundledAgent bundled) {
            return bundled.withPlacement(placement);
        }
        throw new IllegalArgumentException("Only the bundled agent has it. Remove it.");
    }
}
