package dev.rivumi.runtime.sandboxes;

import dev.rivumi.sandbox.Layer;
import dev.rivumi.sandbox.SandboxSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Questions about sandbox specs. */
public final class SandboxSpecs {
    private SandboxSpecs() {}

    /** Describes what is in its sandboxes at the start: the image, mounts and variables. */
    public static List<String> contents(SandboxSpec spec) {
        List<String> contents = new ArrayList<>(List.of(spec.image().orElse("")));
        spec.mounts().forEach(mount -> contents.add(mount.toString()));
        new TreeMap<>(spec.variables()).forEach((name, value) -> contents.add(name + "=" + value));
        return contents;
    }

    static SandboxSpec with(
            SandboxSpec spec, List<Layer> layers, Map<String, String> labels, Optional<PinnedImage> image) {
        SandboxSpec.Builder layered = spec.toBuilder();
        labels.forEach(layered::label);
        layers.forEach(layered::layer);
        image.map(PinnedImage::name).ifPresent(layered::image);
        return layered.build();
    }

    /** Returns whether a sandbox of one could stand in for a sandbox of the other. */
    static boolean areAlike(SandboxSpec one, SandboxSpec other) {
        return allButId(one).equals(allButId(other));
    }

    private static List<Object> allButId(SandboxSpec spec) {
        return List.of(
                contents(spec),
                spec.labels(),
                spec.required(),
                spec.memoryBytes(),
                spec.diskBytes(),
                spec.maxProcesses(),
                spec.cpus(),
                spec.lifetime());
    }
}
