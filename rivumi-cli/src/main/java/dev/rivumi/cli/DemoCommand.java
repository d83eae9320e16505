package dev.rivumi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.cli.settings.Configuration;
import dev.rivumi.cli.settings.SettingOverrides;
import dev.rivumi.request.RunRequest;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Fix a failing test in a small sample project.")
final class DemoCommand implements Callable<Integer> {
    @Option(
            names = "--live",
            description = "Call the configured model, which costs money, instead of the scripted one.")
    boolean live;

    @Option(names = "--json", description = "Print one JSON result or error.")
    boolean json;

    @Mixin
    HostOptions host = new HostOptions();

    private final Terminal terminal;
    private final List<String> agentArgv;

    DemoCommand(Terminal terminal, List<String> agentArgv) {
        this.terminal = terminal;
        this.agentArgv = agentArgv;
    }

    @Override
    public Integer call() throws IOException {
        SettingOverrides settings = host.overrides(agentArgv);
        if (live) {
            Configuration configuration = settings.bind(terminal.variables());
            terminal.err()
                    .println("Calling " + configuration.requireModels().get(0).name() + " for real.");
            return fixSample(configuration);
        }
        terminal.err().println("The model is scripted, so this costs nothing (--live calls yours).");
        terminal.err().println("The agent, the sandbox, the gateway, the patch and the checks are real.");
        String key = "demo-" + UUID.randomUUID();
        try (ScriptedModel scripted = ScriptedModel.start(script()).requireKey(key)) {
            settings.at("models")
                    .set(
                            "demo",
                            List.of(Map.of(
                                    "name", "scripted", "api", "openai", "key", key, "base-url", scripted.baseUrl())));
            return fixSample(settings.bind(terminal.variables()));
        }
    }

    private int fixSample(Configuration configuration) throws IOException {
        try (Rivumi rivumi = configuration.builder().build()) {
            RunRequest request = rivumi.request("Make the tests pass.")
                    .file("src/stats.py", sample("src/stats.py"))
                    .file("test_stats.py", sample("test_stats.py"))
                    .allow("src/**")
                    .check("git", "diff", "--check")
                    .check("python3", "-m", "pytest", "-q")
                    .build();
            return ResultPrinter.print(terminal, RunWatcher.run(terminal, rivumi, request), json);
        }
    }

    private static Reply[] script() {
        return new Reply[] {
            Reply.toolCall("run_command", Map.of("command", "python3 -m pytest -q")),
            Reply.toolCall("read_file", Map.of("path", "src/stats.py")),
            Reply.toolCall(
                    "replace_text",
                    Map.of(
                            "path", "src/stats.py",
                            "old_text", "    return ordered[middle]\n",
                            "new_text", """
                                        if len(ordered) % 2 == 0:
                                            return (ordered[middle - 1] + ordered[middle]) / 2
                                        return ordered[middle]
                                    """)),
            Reply.text("For an even count, median() returned the upper middle value. It now averages the two.")
        };
    }

    private static String sample(String path) throws IOException {
        try (InputStream in = Objects.requireNonNull(DemoCommand.class.getResourceAsStream("sample/" + path), path)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
