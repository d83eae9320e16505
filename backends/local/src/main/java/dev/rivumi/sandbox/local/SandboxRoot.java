package dev.rivumi.sandbox.local;

import dev.rivumi.sandbox.Sandbox;
import dev.rivumi.sandbox.local.view.HidingMount;
import dev.rivumi.sandbox.local.view.HostView;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * All that one sandbox is given of the host.
 *
 * @param system the toolchains, in the order of mounting
 * @param files what is copied to its own path
 * @param links the links to make, and their targets
 * @param mounts the spec's mounts, outermost first
 */
record SandboxRoot(List<Part> system, List<Path> files, SortedMap<String, String> links, List<Part> mounts) {
    /** Folders that programs expect to be writable. Links cost less than mounts, and add nothing to the disk limit. */
    private static final Map<String, String> SCRATCH =
            Map.of("/var/run", "../run", "/var/tmp", "../tmp", "/run/postgresql", "../tmp");

    /** A mount, and what is hidden in it. */
    record Part(BindMount bind, List<HidingMount> covers) {}

    /**
     * Works out a sandbox's root.
     *
     * @param state the real path of the state folder
     * @param hidden what the spec hides
     * @param asRoot whether the JVM is root, and the sandbox so another user
     */
    static SandboxRoot of(HostView host, List<BindMount> binds, Path state, Collection<Path> hidden, boolean asRoot)
            throws IOException {
        List<Path> own = new ArrayList<>(hidden);
        own.add(state);

        List<Path> secret = host.hiddenInSystem(own);
        List<Part> system = new ArrayList<>();
        for (Map.Entry<Path, Path> folder : host.folders().entrySet()) {
            system.add(part(BindMount.ofSystem(folder.getValue(), folder.getKey()), secret, asRoot));
        }
        for (Path home : host.toolchains()) {
            if (isCovered(home, system) && (!asRoot || BindMount.isOpenToOthers(home))) {
                system.add(part(BindMount.ofSystem(home, home), secret, asRoot));
            }
        }

        List<Part> mounts = new ArrayList<>();
        for (BindMount bind : binds) {
            boolean workspace = bind.target().equals(Sandbox.WORKSPACE);
            List<Path> inside = new ArrayList<>(HostView.hiddenInMount(bind.source(), workspace, own));
            inside.add(state); // It holds every owner's layers, so not even a mount of just that shows them.
            mounts.add(part(bind, inside, asRoot));
        }

        SortedMap<String, String> links = new TreeMap<>(host.links());
        links.putAll(SCRATCH);
        // A link gives way to a mount, except those such as /lib, which programs cannot do without.
        links.keySet()
                .removeIf(link -> Path.of(link).getNameCount() > 1
                        && binds.stream()
                                .anyMatch(bind -> Path.of(bind.target()).startsWith(link)));
        return new SandboxRoot(system, host.files(), links, mounts);
    }

    private static boolean isCovered(Path path, List<Part> parts) {
        return parts.stream()
                .flatMap(part -> part.covers().stream())
                .anyMatch(cover -> path.startsWith(cover.target()));
    }

    private static Part part(BindMount bind, List<Path> hidden, boolean asRoot) throws IOException {
        HidingMount.EntryCheck entry = folder -> !asRoot || bind.letsAnotherUserEnter(folder);
        return new Part(bind, HidingMount.over(hidden, bind.source(), Path.of(bind.target()), entry));
    }
}
