package dev.rivumi.runtime.presets;

import dev.rivumi.gateway.Egress;
import dev.rivumi.runtime.tools.BundledScripts;
import dev.rivumi.sandbox.SandboxFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The set-ups that come with Rivumi, each a script of this package's resources. None sees a project's sources, so what
 * it leaves holds no build of them, and is still good when they change.
 */
public enum SetupPreset {
    MAVEN(
            List.of("maven.sh", "projects.sh", "wrapper.sh", "PastFailingPlugins.java"),
            "**/*pom*.xml **/parent.xml **/.mvn/ **/mvnw **/*.jar **/*.pom"),
    GRADLE(
            List.of("gradle.sh", "projects.sh", "wrapper.sh", "resolve.gradle"),
            "**/*.gradle **/*.gradle.kts **/gradle.properties **/*.versions.toml **/*.lockfile **/gradlew gradle/"
                    + " */gradle/ **/buildSrc/ **/build-logic/ **/*.jar **/*.pom *.properties version.txt VERSION"),
    NPM(
            List.of("npm.sh", "projects.sh", "install.cjs"),
            "**/package.json **/package-lock.json **/npm-shrinkwrap.json **/.npmrc **/*.tgz patches/"),
    PIP(
            List.of("pip.sh", "projects.sh", "install.py", "project.py"),
            "**/pyproject.toml **/setup.cfg **/setup.py **/*requirements*.txt **/*constraints*.txt"
                    + " **/requirements/*.txt **/*.whl");

    private static final String FOLDER = "/tmp/.rivumi-setup/";

    @SuppressWarnings("ImmutableEnumChecker") // It is from List.of.
    private final List<String> scripts;

    private final String inputs;

    /** @param scripts the one to run, and then those that it needs */
    SetupPreset(List<String> scripts, String inputs) {
        this.scripts = scripts;
        this.inputs = inputs;
    }

    public List<String> command() {
        return List.of("sh", FOLDER + scripts.get(0));
    }

    public List<String> inputs() {
        return List.of(inputs.split(" "));
    }

    /** Returns what a sandbox needs to run those of the commands that are presets. */
    public static List<SandboxFile> filesFor(List<List<String>> commands, Egress egress) {
        List<SandboxFile> files = new ArrayList<>();
        Stream.of(values())
                .filter(preset -> commands.contains(preset.command()))
                .flatMap(preset -> preset.scripts.stream())
                .distinct()
                .forEach(name -> files.add(SandboxFile.of(FOLDER + name, BundledScripts.read("presets/" + name))));
        if (!files.isEmpty()) {
            files.add(SandboxFile.of(FOLDER + "routes", routes(egress)));
        }
        return files;
    }

    private static String routes(Egress egress) {
        return egress.routes().stream()
                .map(route -> route.kind().name() + " " + route.name() + " " + route.baseUrl() + "\n")
                .collect(Collectors.joining());
    }
}
