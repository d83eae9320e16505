package dev.rivumi.server;

import dev.rivumi.jetty.http.HttpStatus;
import dev.rivumi.run.RunHandle;
import dev.rivumi.run.RunResult;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.NoSuchElementException;

/** The call that streams a kept file. Patched code may have written it, so no browser may show or run it. */
record KeptFileEndpoint(OwnedRuns runs) {
    private record Opened(long size, InputStream bytes) {}

    void send(ApiExchange exchange, CallQuotas.Caller caller, String runId) throws IOException {
        String path = exchange.parameters("path")
                .text("path")
                .orElseThrow(() -> QueryParameters.invalid("path", "is required"));
        Opened file = runs.read(caller, runId, run -> open(run, path));
        try (InputStream in = file.bytes()) {
            exchange.setHeader("Content-Disposition", "attachment");
            exchange.setHeader("Content-Security-Policy", "sandbox; default-src 'none'");
            exchange.setHeader("Content-Length", Long.toString(file.size()));
            exchange.begin(HttpStatus.OK_200, "application/octet-stream");
            OutputStream out = exchange.output();
            in.transferTo(out);
            out.flush();
        }
    }

    private static Opened open(RunHandle run, String path) {
        RunResult result = RunEndpoints.requireEnded(run.current());
        try {
            return new Opened(result.keptFile(path).size(), run.openKeptFile(path));
        } catch (NoSuchElementException e) {
            throw ApiError.NOT_FOUND.because("The run has kept no such file. Its result lists those that it has.");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
