package com.example.app;

import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Fixes a project in the given empty folder with the starter's bean, and then makes an OkHttp call of its own. */
@SpringBootApplication
public class Started {
    public static void main(String[] args) throws IOException {
        Path project = Path.of(args[0]);
        Path answer = Files.writeString(project.resolve("answer.py"), "VALUE = 41\n");
        Reply edit = Reply.toolCall("write_file", Map.of("path", "answer.py", "content", "VALUE = 42\n"));

        try (ScriptedModel model = ScriptedModel.start(edit, Reply.text("Done."));
                ConfigurableApplicationContext context = SpringApplication.run(
                        Started.class,
                        "--rivumi.models[0].name=model-name",
                        "--rivumi.models[0].api=openai",
                        "--rivumi.models[0].key=made-up",
                        "--rivumi.models[0].base-url=" + model.baseUrl())) {
            Rivumi rivumi = context.getBean(Rivumi.class);
            // The context class loader of the JDK's own threads cannot see into a fat jar.
            RunResult result = CompletableFuture.supplyAsync(() -> {
                        Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
                        return rivumi.run(rivumi.request("Make it 42.")
                                .directory(project)
                                .allow("*.py")
                                .build());
                    })
                    .join();
            result.changes().applyTo(project);
            context.getBean(MeterRegistry.class).get("rivumi.runs.queued").gauge();
            System.out.println(context.getBean("rivumiHealthIndicator", HealthIndicator.class)
                    .health());
            System.out.print("The project has " + Files.readString(answer));

            Request request = new Request.Builder().url(model.origin() + "/own").build();
            try (Response response = new OkHttpClient().newCall(request).execute()) {
                System.out.println("The application's call got " + response.code());
            }
        }
    }
}
