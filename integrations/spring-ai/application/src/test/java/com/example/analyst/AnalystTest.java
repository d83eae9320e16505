package com.example.analyst;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.PythonResult;
import dev.rivumi.testkit.model.ModelRequest;
import dev.rivumi.testkit.model.Reply;
import dev.rivumi.testkit.model.ScriptedModel;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Spring AI 2 on Boot 4, and the real local sandbox, with a scripted model. No rivumi property is set. */
class AnalystTest {
    @AutoClose
    private final ScriptedModel model = ScriptedModel.start();

    @Test
    void keepsAVariableAndReturnsAPlot() throws IOException {
        for (String code : List.of("x = 41", "x + 1", "import matplotlib.pyplot as plt; plt.plot([1, x])")) {
            model.enqueue(Reply.toolCall("run_python", Map.of("code", code)));
        }
        model.enqueue(Reply.text("It is 42."));
        List<PythonResult.Image> plots = new ArrayList<>();

        try (ConfigurableApplicationContext application = SpringApplication.run(
                Analyst.class,
                "--spring.ai.openai.base-url=" + model.baseUrl(),
                "--spring.ai.openai.api-key=made-up",
                "--spring.ai.openai.chat.model=scripted",
                "--spring.main.web-application-type=none",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn")) {
            assertThat(application.getBean(Analyst.class).ask("first", "Add 1 to 41, and plot it.", plots::add))
                    .isEqualTo("It is 42.");
        }

        ModelRequest last = model.requests().get(3);
        assertThat(last.toolResults().get(1)).containsPattern("^\"?42\"?$");
        assertThat(plots).hasSize(1);
        assertThat(ImageIO.read(new ByteArrayInputStream(plots.get(0).bytes())).getWidth())
                .isPositive();
        assertThat(last.body()).doesNotContain(plots.get(0).base64().substring(0, 16));
    }
}
