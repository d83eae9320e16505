package dev.rivumi.agent;

import dev.rivumi.agent.preset.CliPreset;
import dev.rivumi.agent.preset.PresetRun;
import dev.rivumi.gateway.Model;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.AgentContext;
import dev.rivumi.runtime.AgentOutcome;
import dev.rivumi.runtime.AgentSetup;
import dev.rivumi.sandbox.Mount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * An unmodified command-line agent, run inside the sandbox as its preset says. Its program comes from the sandbox's
 * {@code PATH}, as in an image, unless {@link #installedIn} says otherwise. Get one from {@link Agents}. Immutable.
 *
 * <p>Such a program rereads its token file, so the code that it runs can read the token too, and spend the run's budget.
 */
public final class CliAgent implements Agent {
    private static final List<String> PROGRAM_FOLDERS = List.of("/node_modules/.bin", "/bin", "");

    private final CliPreset preset;
    private final List<Path> folders;

    CliAgent(CliPreset preset, List<Path> folders) {
        this.preset = preset;
        this.folders = List.copyOf(folders);
    }

    /**
     * Returns a copy that also gets these folders of the host, such as an npm prefix and Node's own. Each is mounted
     * read-only at its real path, and its {@code node_modules/.bin}, its {@code bin} and itself come first on the {@code
     * PATH}. The agent can read all that they hold.
     *
     * @throws IllegalArgumentException if one is not a folder
     */
    public CliAgent installedIn(Path... folders) {
        List<Path> all = new ArrayList<>(this.folders);
        Stream.of(folders).map(this::realFolder).forEach(all::add);
        return new CliAgent(preset, all);
    }

    @Override
    public void prepare(AgentSetup setup) {
        for (Model model : setup.models()) {
            if (!preset.speaks(model.api())) {
                throw new IllegalArgumentException(preset.name() + " cannot use '" + model.name()
                        + "', which speaks the " + model.api() + " API. Choose another model or another agent.");
            }
        }
        if (!folders.isEmpty() && !setup.canMount()) {
            throw new IllegalArgumentException("The " + setup.backend() + " backend cannot mount " + folders
                    + ". Install " + preset.name() + " in the image, and leave out installedIn.");
        }
        for (Path folder : folders) {
            if (setup.sandbox().build().mounts().stream().noneMatch(mount -> shows(mount, folder))) {
                setup.sandbox().mount(Mount.readOnly(folder));
            }
        }
    }

    @Override
    public AgentOutcome run(AgentContext context) {
        return new PresetRun(preset, context)
                .run(folders.stream()
                        .flatMap(folder -> PROGRAM_FOLDERS.stream().map(inner -> folder + inner))
                        .toList());
    }

    /** Returns the preset's name. */
    @Override
    public String toString() {
        return preset.name();
    }

    private static boolean shows(Mount mount, Path folder) {
        return folder.startsWith(mount.source())
                && mount.target().equals(mount.source().toString());
    }

    private Path realFolder(Path folder) {
        String problem = "Cannot find " + preset.name() + " in " + folder + ": ";
        if (!Files.isDirectory(folder)) {
            throw new IllegalArgumentException(
                    problem + "it is not a folder. Name the folder that it is installed in.");
        }
        try {
            Path real = folder.toRealPath();
            if (real.toString().contains(":")) {
                throw new IllegalArgumentException(problem + "the PATH cannot hold a colon. Move the folder.");
            }
            return real;
        } catch (IOException e) {
            throw new IllegalArgumentException(problem + e, e);
        }
    }
}
