package dev.rivumi.request;

/** The members of a request's {@code limits}. */
enum Limit {
    STEPS("maxSteps", 1_000_000_000),
    WALL_TIME("wallTimeSeconds", 1_000_000_000),
    CHECK_TIME("checkTimeSeconds", 1_000_000_000),
    TOKENS("maxTokens", 1_000_000_000_000_000L);

    final String jsonName;

    /** The most under any policy, low enough that sums of budgets and deadlines cannot overflow. */
    final long ceiling;

    Limit(String jsonName, long ceiling) {
        this.jsonName = jsonName;
        this.ceiling = ceiling;
    }
}
