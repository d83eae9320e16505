package dev.rivumi.examples.frameworks;

import dev.rivumi.runtime.Rivumi;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** The Spring Boot application around {@link SpringAiAnalyst}. The model comes from {@code spring.ai.openai.*}. */
@SpringBootApplication(proxyBeanMethods = false)
public class AnalystApplication {
    /** Spring closes it at shutdown, and with it every sandbox that is still open. */
    @Bean
    Rivumi rivumi() {
        return Rivumi.builder().build();
    }
}
