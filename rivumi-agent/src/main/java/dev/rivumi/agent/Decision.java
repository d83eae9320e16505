package dev.rivumi.agent;

/** What a {@link CommandHook} says about one command. Immutable. */
public final class Decision {
    private static final Decision ALLOWED = new Decision("");

    private final String reason;

    private Decision(String reason) {
        this.reason = reason;
    }

    /** Returns the decision to run the command. */
    public static Decision allow() {
        return ALLOWED;
    }

    /**
     * Returns the decision not to run the command.
     *
     * @param reason shown to the model, so best written as what to do instead
     * @throws IllegalArgumentException if the reason is blank
     */
    public static Decision deny(String reason) {
        if (reason.isBlank()) {
            throw new IllegalArgumentException("A denial needs a reason, or the model will just try again.");
        }
        return new Decision(reason);
    }

    /** Returns whether the command may run. */
    public boolean isAllowed() {
        return reason.isEmpty();
    }

    /** Returns why it may not; empty if it may. */
    public String reason() {
        return reason;
    }

    @Override
    public String toString() {
        return isAllowed() ? "allowed" : "denied: " + reason;
    }
}
