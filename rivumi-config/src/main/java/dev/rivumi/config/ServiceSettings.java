package dev.rivumi.config;

import dev.rivumi.config.internal.CommandWords;
import dev.rivumi.config.internal.Quantities;
import dev.rivumi.runtime.Service;
import org.jspecify.annotations.Nullable;

/**
 * A server that runs in an environment's sandboxes. Its commands run in a new folder of its own.
 *
 * @param name The name that messages use.
 * @param command The server, which must stay in the foreground.
 * @param preparation A command that runs once in each sandbox, before the server first starts.
 * @param readinessCheck The command that exits 0 once the server can be used.
 * @param timeout How long it may take to be prepared and become ready. The default is 1m.
 */
public record ServiceSettings(
        @Nullable String name,
        @Nullable String command,
        @Nullable String preparation,
        @Nullable String readinessCheck,
        @Nullable String timeout) {

    Service toService(SettingPath at) {
        String named = at.require("name", name, "Give the service a name.");
        String server = at.require("command", command, "Give the command that runs the server.");
        String check = at.require("readiness-check", readinessCheck, "Give a command that exits 0 once it is ready.");
        Service service = Service.of(named, at.at("command").get(() -> words(server)));
        service = at.with(service, "preparation", preparation, (it, line) -> it.withPreparation(words(line)));
        service = at.with(service, "readiness-check", check, (it, line) -> it.withReadinessCheck(words(line)));
        return at.with(service, "timeout", timeout, (it, time) -> it.withTimeout(Quantities.duration(time)));
    }

    private static String[] words(String line) {
        return CommandWords.split(line).toArray(String[]::new);
    }
}
