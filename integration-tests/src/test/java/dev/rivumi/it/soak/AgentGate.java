package dev.rivumi.it.soak;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Keeps agents in the middle of their work while a file exists, so that a trouble is sure to find some there. */
record AgentGate(Path file) {
    void shut() throws IOException {
        Files.createFile(file);
    }

    void open() throws IOException {
        Files.deleteIfExists(file);
    }

    /** Runs in a host's JVM. */
    void pass(String runId) throws InterruptedException {
        if (Files.exists(file)) {
            System.out.println("waits " + runId);
        }
        while (Files.exists(file)) {
            Thread.sleep(100);
        }
    }
}
