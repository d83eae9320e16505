package dev.rivumi.examples.frameworks;

import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.SystemMessage;
import dev.langchain4j.service.UserMessage;
import dev.langchain4j.service.V;
import dev.langchain4j.service.tool.ToolArgumentsErrorHandler;
import dev.langchain4j.service.tool.ToolExecutionErrorHandler;
import dev.rivumi.runtime.Rivumi;

/** The analyst as a LangChain4j AI service. The application calls its model itself; Rivumi supplies only sandboxes. */
public record LangChain4jAnalyst(Rivumi rivumi, ChatModel model) {
    interface Assistant {
        @SystemMessage(PythonTools.SYSTEM_PROMPT)
        @UserMessage("{{question}}")
        String chat(@V("question") String question);
    }

    /** Starts a conversation about a CSV file. */
    public Conversation open(byte[] csv) {
        return new Conversation(rivumi, csv, tools -> {
            Assistant assistant = AiServices.builder(Assistant.class)
                    .chatModel(model)
                    .chatMemory(MessageWindowChatMemory.withMaxMessages(100))
                    .tools(tools)
                    .toolArgumentsErrorHandler(ToolArgumentsErrorHandler.sendExceptionMessageToLlm())
                    .toolExecutionErrorHandler(ToolExecutionErrorHandler.failInvocationUnlessVisibleToLlm())
                    .build();
            return assistant::chat;
        });
    }
}
