package dev.rivumi.it.projects;

import dev.rivumi.gateway.Route;
import dev.rivumi.request.RunRequest;
import dev.rivumi.request.SourceFile;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("projects")
class NpmPresetTest extends PresetFixture {
    private static final String LOCK = """
            {"lockfileVersion": 3, "packages": {
              "": {"workspaces": ["packages/*"]},
              "packages/money": {"version": "1.0.0", "bin": {"add": "bin/add.js"}},
              "packages/shop": {"version": "1.0.0", "dependencies": {"money": "*", "native": "1.0.0"}},
              "node_modules/money": {"resolved": "packages/money", "link": true},
              "node_modules/shop": {"resolved": "packages/shop", "link": true},
              "node_modules/native": {"version": "1.0.0", "hasInstallScript": true}}}
            """;

    /** The dependency works only once its script has run, and the project's own scripts only beside its sources. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void workspacesAreLinkedAndOnlyDependenciesAreBuilt(boolean locked) throws Exception {
        publishPackage();
        Environment.Builder environment = Environment.builder()
                .egress(routeTo(Route.npm("company", repository.url("npm"))))
                .setup(Setup.npm())
                .allowCheck("npm", "test", "-w", "shop");
        String noLockIsMade = locked ? "true" : "test ! -e package-lock.json";

        try (Rivumi rivumi = host(fixing("packages/money/index.js", noLockIsMade), environment)
                .build()) {
            RunRequest.Builder request = rivumi.request("Fix it.")
                    .file("package.json", """
                            {"workspaces": ["packages/*"], "scripts": {"prepare": "node build.js", "postinstall": "node build.js"}}""")
                    .file("packages/money/package.json", """
                            {"name": "money", "version": "1.0.0", "bin": {"add": "bin/add.js"}, "scripts": {"prepare": "node build.js"}}""")
                    .file("packages/money/index.js", "module.exports = (a, b) => a - b;\n")
                    .file(SourceFile.text(
                                    "packages/money/bin/add.js",
                                    "#!/usr/bin/env node\nconsole.log(require('..')(2, 3));\n")
                            .withExecutable(true))
                    .file("packages/shop/package.json", """
                            {"name": "shop", "version": "1.0.0", "dependencies": {"money": "*", "native": "1.0.0"},
                             "scripts": {"test": "node check.js $(add)"}}""")
                    .file("packages/shop/check.js", """
                            require('native/built');
                            require('assert').deepEqual([require('money')(2, 3), process.argv[2]], [5, 5]);
                            """)
                    .allow("**")
                    .check("npm", "test", "-w", "shop");

            assertFixedTwice(
                    rivumi,
                    locked ? request.file("package-lock.json", LOCK) : request,
                    "packages/shop/new.js",
                    repository);
        }
    }

    private void publishPackage() throws Exception {
        String manifest = """
                "name": "native", "version": "1.0.0", "scripts": {"install": "touch built.js"}""";
        publish("package/package.json", "{" + manifest + "}");
        publish("npm/native/index.json", """
                {"name": "native", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {%s, "dist": {"tarball": "%s"}}}}
                """.formatted(manifest, repository.url("npm/native-1.0.0.tgz")));
        onHost("tar czf npm/native-1.0.0.tgz package");
    }
}
