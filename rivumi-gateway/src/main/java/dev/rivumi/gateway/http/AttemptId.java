package dev.rivumi.gateway.http;

/** One try at a run, which is what a token, a budget and an entrance belong to. */
public record AttemptId(String runId, int number) {
    @Override
    public String toString() {
        return "Run " + runId + " attempt " + number;
    }
}
