package dev.rivumi.examples.server;

import dev.rivumi.client.RivumiClient;
import dev.rivumi.request.RunRequest;
import dev.rivumi.run.RunResult;
import dev.rivumi.run.Runs;
import dev.rivumi.runtime.Rivumi;
import dev.rivumi.server.RivumiServer;
import java.io.IOException;
import java.net.URI;

/** One application serves its runtime to two teams, and another hands it work. */
final class RemoteRuns {
    private RemoteRuns() {}

    static RivumiServer serve(Rivumi rivumi, int port, String searchKey, String billingKey) throws IOException {
        // snippet serve
        RivumiServer server = RivumiServer.builder(rivumi)
                .key("search", searchKey)
                .key("billing", billingKey)
                .port(port)
                .start();
        // end snippet
        return server;
    }

    static RunResult fixTypo(URI address, String key) {
        // snippet client
        try (Runs runs = RivumiClient.builder(address, key).build()) {
            RunRequest request = runs.request("Fix the typo.")
                    .file("greeting.txt", "Helo\n")
                    .allow("greeting.txt")
                    .check("git", "diff", "--check")
                    .build();
            return runs.submit(request).follow(0, System.out::println);
        }
        // end snippet
    }
}
