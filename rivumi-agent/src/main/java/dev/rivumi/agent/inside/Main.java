package dev.rivumi.agent.inside;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rivumi.agent.json.JsonValue;
import dev.rivumi.agent.loop.AgentLoop;
import dev.rivumi.agent.loop.AgentTask;
import dev.rivumi.agent.model.ModelException;
import dev.rivumi.agent.tool.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The program in the sandbox. Its argument is a file that holds the sandbox's variables. See {@link HostConnection}. */
public final class Main {
    private Main() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        // The JVM has the jar open. Without a name, no command can reach the classes that are yet to be loaded.
        Files.delete(Path.of(System.getProperty("java.class.path")));
        Map<String, String> variables = variables(take(arguments[0]));
        String token = take(required(variables, "RIVUMI_TOKEN_FILE")).strip();
        HostConnection host = new HostConnection();
        JsonValue input = host.receive();
        AgentTask task = AgentTask.fromJson(input);
        Path root = Path.of(Workspace.ROOT);
        IsolatedProcesses processes = new IsolatedProcesses(required(variables, "RIVUMI_GUEST"), root, variables);
        IgnoredPaths ignored = new IgnoredPaths(
                processes, task.allowedPaths(), input.get("junk").texts());
        Workspace workspace = new LocalWorkspace(root, processes, ignored);
        try {
            String gateway = required(variables, "RIVUMI_GATEWAY_URL");
            host.finish(AgentLoop.run(task, gateway, token, workspace, host));
        } catch (ModelException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private static String take(String file) throws IOException {
        Path path = Path.of(file);
        String content = new String(Files.readAllBytes(path), UTF_8);
        Files.delete(path);
        return content;
    }

    private static Map<String, String> variables(String separatedByNul) {
        Map<String, String> variables = new HashMap<>();
        for (String entry : separatedByNul.split("\0", -1)) {
            int equals = entry.indexOf('=');
            if (equals > 0) {
                variables.put(entry.substring(0, equals), entry.substring(equals + 1));
            }
        }
        return variables;
    }

    private static String required(Map<String, String> variables, String name) throws IOException {
        String value = variables.get(name);
        if (value == null) {
            throw new IOException("The sandbox does not set " + name + ".");
        }
        return value;
    }
}
