package com.example.analyst;

import dev.rivumi.runtime.PythonResult;
import dev.rivumi.springai.RivumiToolCallbacks;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.ai.chat.client.ChatClient;
import org.springframework.boot.autoconfigure.SpringBootApplication;

/** Answers questions by running Python in each conversation's own sandbox. */
@SpringBootApplication
public class Analyst {
    // snippet ask
    private final ChatClient chat;

    Analyst(ChatClient.Builder builder, RivumiToolCallbacks tools) {
        chat = builder.defaultTools(tools).build();
    }

    @Nullable
    String ask(String conversation, String question, Consumer<PythonResult.Image> plots) {
        var context = RivumiToolCallbacks.context(conversation, plots);
        return chat.prompt(question).toolContext(context).call().content();
    }
    // end snippet
}
