package dev.rivumi.agent.conversation;

import dev.rivumi.runtime.ManagedSandbox;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One conversation for each running sandbox, which is let go when that sandbox ends. Thread-safe. */
public final class ConversationRegistry {
    private final Map<String, ConversationTools> bySandboxId = new ConcurrentHashMap<>();

    public ConversationTools in(ManagedSandbox sandbox) {
        String id = sandbox.id();
        ConversationTools known = bySandboxId.get(id);
        if (known != null) {
            return known;
        }
        ConversationTools fresh = new ConversationTools(() -> sandbox, lossesBefore(sandbox));
        ConversationTools earlier = bySandboxId.putIfAbsent(id, fresh);
        if (earlier != null) {
            return earlier;
        }
        sandbox.onEnd().thenRun(() -> bySandboxId.remove(id));
        return fresh;
    }

    private static String lossesBefore(ManagedSandbox sandbox) {
        if (sandbox.lostChanges().isPresent()) {
            return "[The sandbox was restarted without a last save. Python variables, background commands, /tmp and"
                    + " recent changes to files were lost.]\n";
        }
        return sandbox.resumed()
                ? "[The sandbox was restarted from its saved workspace and home folder. Python variables, background"
                        + " commands and /tmp were lost.]\n"
                : "";
    }
}
