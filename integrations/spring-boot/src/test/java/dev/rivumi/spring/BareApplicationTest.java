package dev.rivumi.spring;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.runtime.Rivumi;
import dev.rivumi.sandbox.Command;
import dev.rivumi.sandbox.Sandbox;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

/** In a JVM of its own, since a class loader that only hides classes does not show what fails to link. */
class BareApplicationTest {
    private static final String OPTIONAL =
            ".*(actuator|spring-boot-health|micrometer|spring-jdbc|HikariCP|postgresql).*";

    @Test
    void itWorksWithoutActuatorMicrometerJdbcOrAnyProperty() throws Exception {
        assertThat(outputOf("--spring.main.lazy-initialization=true")).contains("from the sandbox");
    }

    @Test
    void aMissingPoolIsReportedWithItsRemedyAndWithoutAStackTrace() throws Exception {
        assertThat(outputOf("--rivumi.store.jdbc-url=jdbc:postgresql://db.example.com/runs"))
                .contains("APPLICATION FAILED TO START", "rivumi.store.jdbc-url: ", "Add com.zaxxer:HikariCP")
                .doesNotContain("\tat ");
    }

    private static String outputOf(String argument) throws Exception {
        String classPath = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !Path.of(entry).getFileName().toString().matches(OPTIONAL))
                .collect(joining(File.pathSeparator));
        String java = ProcessHandle.current().info().command().orElseThrow();
        Process process = new ProcessBuilder(
                        java, "-XX:TieredStopAtLevel=1", "-cp", classPath, Application.class.getName(), argument)
                .redirectErrorStream(true)
                .start();
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    @EnableAutoConfiguration
    static class Application {
        public static void main(String[] arguments) {
            try (ConfigurableApplicationContext context = SpringApplication.run(Application.class, arguments);
                    Sandbox sandbox = context.getBean(Rivumi.class).openSandbox()) {
                System.out.println(sandbox.run(Command.of("echo", "from the sandbox"))
                        .stdout()
                        .text());
            }
        }
    }
}
