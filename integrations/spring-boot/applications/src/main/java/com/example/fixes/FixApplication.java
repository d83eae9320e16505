package com.example.fixes;

import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Rivumi;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Takes a script over HTTP, and answers with the result of a run on it. */
// snippet application
@SpringBootApplication
@RestController
public class FixApplication {
    private final Rivumi rivumi;

    FixApplication(Rivumi rivumi) {
        this.rivumi = rivumi;
    }

    @PostMapping(path = "/fixes", produces = "application/json")
    String fix(@RequestBody String script) {
        RunResult result = rivumi.run(rivumi.request("Make the script run without an error.")
                .file("script.py", script)
                .allow("script.py")
                .check("python3", "script.py")
                .build());
        return result.toJson();
    }

    public static void main(String[] arguments) {
        SpringApplication.run(FixApplication.class, arguments);
    }
}
// end snippet
