package dev.rivumi.runtime.store;

/** Why a run goes back to the queue through no fault of its own. Each cause has its own count and its own bound. */
public enum RequeueCause {
    /** Its host shut down. */
    MOVED("moves", 10, "Its host shut down. Waiting for another."),
    /** Its host could not get as far as starting its agent, or its checks. */
    NOT_STARTED("false_starts", 5, "Its host could not go on with it. Waiting for another try.");

    final String column;
    final String message;
    private final int most;

    RequeueCause(String column, int most, String message) {
        this.column = column;
        this.most = most;
        this.message = message;
    }

    /** Returns how often one run may go back for this cause. */
    public int most() {
        return most;
    }
}
