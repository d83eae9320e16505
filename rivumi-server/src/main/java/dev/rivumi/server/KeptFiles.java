package dev.rivumi.server;

import dev.rivumi.run.KeptFile;
import dev.rivumi.run.RunResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.NoSuchElementException;
import org.eclipse.jetty.http.HttpStatus;

/** The call that streams a kept file. Patched code may have written it, so no browser may show or run it. */
record KeptFiles(OwnedRuns runs) {
    void send(Exchange exchange, Admission.Caller caller, String runId) throws IOException {
        String path =
                exchange.parameters("path").text("path").orElseThrow(() -> Parameters.invalid("path", "is required"));
        KeptFile file = listedIn(runs.current(caller, runId), path);
        try (InputStream in = runs.openKeptFile(runId, path)) {
            exchange.setHeader("Content-Disposition", "attachment");
            exchange.setHeader("Content-Security-Policy", "sandbox; default-src 'none'");
            exchange.setHeader("Content-Length", Long.toString(file.size()));
            exchange.begin(HttpStatus.OK_200, "application/octet-stream");
            OutputStream out = exchange.output();
            in.transferTo(out);
            out.flush();
        }
    }

    private static KeptFile listedIn(RunResult run, String path) {
        Results.requireEnded(run);
        try {
            return run.keptFile(path);
        } catch (NoSuchElementException e) {
            throw Refusal.NOT_FOUND.because("The run has kept no such file. Its result lists those that it has.");
        }
    }
}
