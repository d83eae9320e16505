package dev.rivumi.examples.environment;

import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.sandbox.Command;
import java.nio.file.Path;

/** Keeps a conversation's files while its host is replaced. */
final class Conversations {
    private Conversations() {}

    static String overARestart(Path state) {
        // snippet restart
        SandboxOptions chat = SandboxOptions.defaults().withOwner("acme").withKey("conversation-42");

        try (Rivumi rivumi = Rivumi.builder().stateFolder(state).build();
                ManagedSandbox sandbox = rivumi.openSandbox(chat)) {
            sandbox.run(Command.of("sh", "-c", "echo 41 > answer.txt"));
        }

        try (Rivumi rivumi = Rivumi.builder().stateFolder(state).build();
                ManagedSandbox sandbox = rivumi.openSandbox(chat)) {
            return sandbox.run(Command.of("cat", "answer.txt")).stdout().text();
        }
        // end snippet
    }
}
