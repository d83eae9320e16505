package dev.rivumi.bench.run;

import dev.rivumi.gateway.Model;
import dev.rivumi.request.RequestPolicy;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.RunResult;
import dev.rivumi.runtime.Agent;
import dev.rivumi.runtime.Rivumi;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Runs whose agent appends a line to one file, so that all their time is Rivumi's own. */
final class EditRuns {
    static final String EDIT = "echo '// edited' >>\"$0\"";

    private EditRuns() {}

    static Rivumi host(String edited) {
        return host(Rivumi.builder(), edited);
    }

    static Rivumi host(Rivumi.Builder builder, String edited) {
        return builder.model(Model.openAi("unused", "unused").withBaseUrl("http://127.0.0.1:1/v1"))
                .agent(Agent.command("sh", "-c", EDIT, edited))
                .policy(RequestPolicy.builder().allowCheck("true").build())
                .build();
    }

    static void run(Rivumi rivumi, Path project, String edited, String... check) {
        RunResult result = rivumi.run(rivumi.request("Edit one file.")
                .directory(project)
                .allow("**")
                .check(check)
                .build());
        if (!result.reason().equals(Optional.of(RunReason.VERIFIED))
                || !result.changedFiles().equals(List.of(edited))) {
            throw new IllegalStateException("The run did not make the one edit: " + result.message());
        }
    }
}
