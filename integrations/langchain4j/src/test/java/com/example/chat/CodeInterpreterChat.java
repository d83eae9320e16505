package com.example.chat;

import dev.langchain4j.memory.chat.MessageWindowChatMemory;
import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.service.AiServices;
import dev.langchain4j.service.MemoryId;
import dev.langchain4j.service.Result;
import dev.langchain4j.service.UserMessage;
import dev.rivumi.langchain4j.RivumiToolProvider;
import dev.rivumi.runtime.PythonResult;
import dev.rivumi.runtime.Rivumi;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Scanner;

/** A chat whose model can run Python. */
final class CodeInterpreterChat {
    private CodeInterpreterChat() {}

    // snippet chat
    interface Analyst {
        Result<String> ask(@MemoryId String conversation, @UserMessage String question);
    }

    static void chat(ChatModel model, Path folder, Scanner in, PrintWriter out) throws IOException {
        try (Rivumi rivumi =
                Rivumi.builder().stateFolder(folder.resolve("state")).build()) {
            Analyst analyst = AiServices.builder(Analyst.class)
                    .chatModel(model)
                    .chatMemoryProvider(id -> MessageWindowChatMemory.withMaxMessages(50))
                    .toolProvider(RivumiToolProvider.of(rivumi))
                    .build();
            while (in.hasNextLine()) {
                Result<String> answer = analyst.ask("conversation-1", in.nextLine());
                out.println(answer.content());
                for (PythonResult.Image plot : RivumiToolProvider.images(answer)) {
                    out.println(Files.write(Files.createTempFile(folder, "plot", ".png"), plot.bytes()));
                }
            }
        }
    }
    // end snippet
}
