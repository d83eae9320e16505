package dev.rivumi.config;

import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.config.internal.Quantities;
import dev.rivumi.runtime.Setup;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What installs a run's dependencies: a preset, commands, or a preset and then commands.
 *
 * @param preset The set-up for ordinary projects of a build tool.
 * @param commands Commands that run in order, after the preset's.
 * @param inputs Further files of the request that the commands see, as names or globs.
 * @param timeout How long the commands may take together. The default is 15m.
 */
public record SetupSettings(
        @Nullable Preset preset,
        @Nullable List<String> commands,
        @Nullable List<String> inputs,
        @Nullable String timeout) {

    /** The build tools that have a set-up. */
    public enum Preset {
        /** As {@link Setup#maven()}. */
        MAVEN,
        /** As {@link Setup#gradle()}. */
        GRADLE,
        /** As {@link Setup#npm()}. */
        NPM,
        /** As {@link Setup#pip()}. */
        PIP
    }

    Setup toSetup(SettingPath at) {
        List<String[]> all = new ArrayList<>();
        at.each(
                "commands",
                commands,
                (item, line) -> all.add(CommandWords.split(line).toArray(String[]::new)));
        if (preset == null && all.isEmpty()) {
            throw at.refusal("It has nothing to run. Give a preset or commands.");
        }
        Setup setup = preset == null ? Setup.of(all.remove(0)) : of(preset);
        for (String[] argv : all) {
            setup = setup.withCommand(argv);
        }
        setup = at.fold(setup, "inputs", inputs, (item, soFar, pattern) -> soFar.withInputs(pattern));
        return at.with(setup, "timeout", timeout, (it, time) -> it.withTimeout(Quantities.duration(time)));
    }

    private static Setup of(Preset preset) {
        return switch (preset) {
            case MAVEN -> Setup.maven();
            case GRADLE -> Setup.gradle();
            case NPM -> Setup.npm();
            case PIP -> Setup.pip();
        };
    }
}
