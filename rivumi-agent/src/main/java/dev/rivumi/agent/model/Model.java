package dev.rivumi.agent.model;

/** Whatever decides the agent's next step. */
@FunctionalInterface
public interface Model {
    /** Makes exactly one call. */
    Reply complete(Prompt prompt) throws ModelException;
}
