package dev.rivumi.examples.frameworks;

import dev.rivumi.runtime.Rivumi;
import java.util.Objects;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.ai.chat.client.advisor.MessageChatMemoryAdvisor;
import org.springframework.ai.chat.memory.ChatMemory;
import org.springframework.ai.chat.memory.MessageWindowChatMemory;
import org.springframework.ai.chat.messages.UserMessage;
import org.springframework.ai.chat.model.ChatModel;
import org.springframework.stereotype.Service;

/** The analyst as a Spring AI chat client. The application calls its model itself; Rivumi supplies only sandboxes. */
@Service
public record SpringAiAnalyst(Rivumi rivumi, ChatModel model) {
    /** Starts a conversation about a CSV file. */
    public Conversation open(byte[] csv) {
        return new Conversation(rivumi, csv, tools -> {
            ChatMemory memory =
                    MessageWindowChatMemory.builder().maxMessages(100).build();
            ChatClient client = ChatClient.builder(model)
                    .defaultSystem(PythonTools.SYSTEM_PROMPT)
                    .defaultAdvisors(MessageChatMemoryAdvisor.builder(memory).build())
                    .defaultTools(tools)
                    .build();
            return question -> Objects.toString(
                    client.prompt()
                            .advisors(advisor -> advisor.param(ChatMemory.CONVERSATION_ID, "only"))
                            .messages(new UserMessage(question))
                            .call()
                            .content(),
                    "");
        });
    }
}
