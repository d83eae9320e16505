package dev.rivumi.examples.frameworks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.langchain4j.model.chat.ChatModel;
import dev.langchain4j.model.openai.OpenAiChatModel;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** The real frameworks and the real local sandbox, with a scripted model. */
class AnalystTest {
    /** Draws one pixel a row, as bright as the row's sales. */
    private static final String CHART = """
            import csv, struct, zlib
            sales = [int(row["sales"]) for row in csv.DictReader(open("data.csv"))]
            def chunk(kind, data):
                return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
            header = chunk(b"IHDR", struct.pack(">IIBBBBB", len(sales), 1, 8, 0, 0, 0, 0))
            pixels = chunk(b"IDAT", zlib.compress(bytes([0] + sales)))
            open("chart.png", "wb").write(b"\\x89PNG\\r\\n\\x1a\\n" + header + pixels + chunk(b"IEND", b""))
            print("total", sum(sales))
            """;

    @AutoClose
    private final ScriptedModel model = ScriptedModel.start().requireKey("made-up");

    @Test
    void langChain4j() throws IOException {
        ChatModel chatModel = OpenAiChatModel.builder()
                .baseUrl(model.baseUrl().toString())
                .apiKey("made-up")
                .modelName("scripted")
                .build();

        try (Rivumi rivumi = Rivumi.builder().build()) {
            chartsACsvInASandboxOfItsOwn(new LangChain4jAnalyst(rivumi, chatModel)::open);
        }
    }

    @Test
    void springAi() throws IOException {
        try (ConfigurableApplicationContext application = SpringApplication.run(
                AnalystApplication.class,
                "--spring.ai.openai.base-url=" + model.baseUrl(),
                "--spring.ai.openai.api-key=made-up",
                "--spring.ai.openai.chat.model=scripted",
                "--spring.main.web-application-type=none",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn")) {
            chartsACsvInASandboxOfItsOwn(application.getBean(SpringAiAnalyst.class)::open);
        }
    }

    private void chartsACsvInASandboxOfItsOwn(Function<byte[], Conversation> analyst) throws IOException {
        try (Conversation first = analyst.apply("month,sales\nJan,10\nFeb,200\nMar,30\n".getBytes(UTF_8));
                Conversation second = analyst.apply("secret\n".getBytes(UTF_8))) {
            model.enqueue(Reply.toolCall("runPython", Map.of("code", CHART)), Reply.text("The total is 240."));
            assertThat(first.ask("What is the {{total}}?").text()).isEqualTo("The total is 240.");
            assertThat(model.requests().get(0).body()).contains("What is the {{total}}?");
            assertThat(lastResults().get(0)).contains("total 240");

            model.enqueue(attach("chart.png"), attach("data.csv"), Reply.text("I have none."));
            assertThat(second.ask("Show me the chart.").images()).isEmpty();
            assertThat(lastResults()).hasSize(2).allMatch(result -> result.contains("Not attached"));

            model.enqueue(attach("chart.png"), Reply.text("Here it is."));
            byte[] png = first.ask("Show me the chart.").images().get("chart.png");
            BufferedImage chart = ImageIO.read(new ByteArrayInputStream(png));
            assertThat(chart.getRaster().getPixels(0, 0, 3, 1, (int[]) null)).containsExactly(10, 200, 30);
            assertThat(model.requests().get(model.requestCount() - 1).body()).contains("The total is 240.");
        }
    }

    private List<String> lastResults() {
        return model.requests().get(model.requestCount() - 1).toolResults();
    }

    private static Reply attach(String path) {
        return Reply.toolCall("attachImage", Map.of("path", path));
    }
}
