package dev.rivumi.agent.conversation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rivumi.runtime.ManagedSandbox;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.runtime.SandboxOptions;
import dev.rivumi.sandbox.Sandbox;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.time.Duration;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ConversationRegistryTest {
    @AutoClose
    private final Rivumi rivumi = Rivumi.builder().build();

    @Test
    void aConversationIsLetGoWhenItsSandboxEnds() {
        ConversationRegistry conversations = new ConversationRegistry();
        ManagedSandbox sandbox = rivumi.openSandbox(SandboxOptions.defaults().withKey("a"));
        WeakReference<ConversationTools> conversation = new WeakReference<>(conversations.in(sandbox));
        System.gc();
        assertThat(conversation.get()).isSameAs(conversations.in(sandbox));

        sandbox.suspend();

        assertThat(conversations.in(sandbox).call("list_files", "", cell -> {}).text())
                .contains("sandbox has ended");
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> {
                System.gc();
                return conversation.get() == null;
            });
        } finally {
            Reference.reachabilityFence(conversations);
        }
    }

    @Test
    void aBackendThatCannotStartCommandsSaysWhatToDoInstead() {
        Sandbox real = rivumi.openSandbox();
        InvocationHandler withoutStart =
                (proxy, method, arguments) -> method.getName().equals("start")
                        ? InvocationHandler.invokeDefault(proxy, method, arguments)
                        : method.invoke(real, arguments);
        Sandbox older = (Sandbox)
                Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {Sandbox.class}, withoutStart);
        ConversationTools conversation = new ConversationTools(() -> older, "");

        assertThat(conversation
                        .call("start_command", "{\"command\":\"true\"}", cell -> {})
                        .text())
                .contains("cannot keep a command in the background", "run_command");
        assertThat(conversation
                        .call("run_python", "{\"code\":\"1\"}", cell -> {})
                        .text())
                .contains("cannot keep a Python session", "run_command");
    }
}
