package dev.rivumi.it.projects;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.agent.Agents;
import dev.rivumi.gateway.Route;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunReason;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Environment;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.Setup;
import dev.rivumi.testkit.model.Reply;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** With Debian's Python, which is externally managed. */
@Tag("projects")
class PipPresetTest extends PresetFixture {
    private static final String CODE = "src/shop/__init__.py";

    @BeforeEach
    void publishWheels() throws Exception {
        publishWheel("greeting", "");
        // As a test plugin may, it depends on a release of the project, which must not hide the patched code.
        publishWheel("helper", "Requires-Dist: shop>=1\n");
        publishWheel("shop", "");
    }

    static Stream<Map<String, String>> declarations() {
        return Stream.of(
                Map.of(
                        "requirements.txt",
                        "greeting==1\n-e .\n",
                        "requirements-dev.txt",
                        "-r requirements.txt\nhelper\n",
                        "requirements-docs.txt",
                        "absent\n",
                        "setup.py",
                        "setup(name='shop', version=open('V').read())"),
                Map.of("pyproject.toml", """
                        [project]
                        name = "shop"
                        dynamic = ["version"]
                        dependencies = ["absent; python_version < '3'"]
                        [project.optional-dependencies]
                        test = ["shop[fancy]", "helper"]
                        fancy = ["greeting"]
                        docs = ["absent"]
                        """),
                Map.of(
                        "pyproject.toml",
                        """
                        project = {name = "shop", version = "2", dependencies = ["part"]}
                        dependency-groups = {dev = [{include-group = "tools"}], tools = ["helper"]}
                        """,
                        "libs/part/pyproject.toml",
                        "project = {name = 'part', dependencies = ['greeting']}"),
                Map.of("pyproject.toml", """
                        [tool.poetry]
                        name = "shop"
                        dependencies = {python = "^3.9", greeting = "^1.0"}
                        group.dev.dependencies = {helper = "*"}
                        """),
                Map.of("setup.cfg", """
                        [metadata]
                        name = shop
                        version = attr: shop.VERSION
                        [options]
                        install_requires =
                            greeting
                        [options.extras_require]
                        testing = helper
                        """),
                Map.of("setup.py", """
                        NEEDS = ["greeting"]
                        setuptools.setup(name="shop", install_requires=NEEDS, extras_require={"dev": NEEDS + ["helper"]})
                        """));
    }

    @ParameterizedTest
    @MethodSource("declarations")
    void whatIsDeclaredIsInstalledAndTheProjectComesFromTheWorkspace(Map<String, String> files) {
        Agent agent = fixing(CODE, "pytest -q; python -m pytest -q; python3 -c 'import shop'; pip show shop; greeting");
        try (Rivumi rivumi = host(agent, environment().setup(Setup.pip())).build()) {
            RunRequest.Builder request = request(rivumi);
            files.forEach(request::file);

            assertFixedTwice(rivumi, request, "src/shop/other.py", repository);
        }
    }

    @Test
    void aProjectWithoutDependenciesNeedsNoEgressAndHasItsPrograms() {
        Environment.Builder environment = Environment.builder().setup(Setup.pip());
        try (Rivumi rivumi = host(Agent.command("hello"), environment).build()) {
            RunRequest request = rivumi.request("Look.")
                    .file("pyproject.toml", "project = {name = 'app', version = '1.2', scripts = {hello = 'app:main'}}")
                    .file("template/pyproject.toml", "{{ not TOML yet }}")
                    .file("app.py", "import importlib.metadata as m\ndef main(): print('version', m.version('app'))\n")
                    .build();

            assertThat(rivumi.run(request).answer()).contains("version 1.2");
        }
    }

    @Test
    void aHandWrittenSetUpAndTheAgentCanInstallToo() {
        model.enqueue(
                Reply.toolCall("run_command", Map.of("command", "pip install -q shop && shop && greeting")),
                Reply.from(request -> Reply.text(request.toolResults().toString())));
        Environment.Builder environment = environment().setup(Setup.of("pip", "install", "greeting"));
        try (Rivumi rivumi = host(Agents.bundled(), environment).build()) {
            assertThat(rivumi.run(rivumi.request("Install.").file("a", "a").build())
                            .answer())
                    .contains("the wheel of shop", "the wheel of greeting");
        }
    }

    @Test
    void aRequirementThatNoRouteHasFailsTheSetUp() {
        try (Rivumi rivumi =
                host(Agent.command("true"), environment().setup(Setup.pip())).build()) {
            var result = rivumi.run(
                    request(rivumi).file("requirements.txt", "absent\n").build());

            assertEnded(result, RunReason.SETUP_FAILED);
            assertThat(result.message()).contains("No matching distribution found for absent");
        }
    }

    private Environment.Builder environment() {
        return Environment.builder()
                .egress(routeTo(Route.pip("company", repository.url("simple"))))
                .allowCheck("pytest", "-q");
    }

    private static RunRequest.Builder request(Rivumi rivumi) {
        return rivumi.request("Fix it.")
                .file(CODE, "import greeting\ndef add(a, b): return a - b\n")
                .file("tests/test_shop.py", "import helper, shop\ndef test_add(): assert shop.add(2, 3) == 5\n")
                .allow("src/**")
                .check("pytest", "-q");
    }

    private void publishWheel(String name, String requires) throws Exception {
        String info = name + "/" + name + "-1.dist-info/";
        String wheel = name + "-1-py3-none-any.whl";
        publish(name + "/" + name + ".py", "def main(): print('the wheel of " + name + "')\n");
        publish(info + "METADATA", "Metadata-Version: 2.1\nName: " + name + "\nVersion: 1\n" + requires);
        publish(info + "WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n");
        publish(info + "entry_points.txt", "[console_scripts]\n" + name + " = " + name + ":main\n");
        publish(info + "RECORD", "");
        publish("simple/" + name + "/index.html", "<!DOCTYPE html><a href=\"" + wheel + "\">1</a>");
        onHost("cd " + name + "; python3 -m zipfile -c ../simple/" + name + "/" + wheel + " *");
    }
}
