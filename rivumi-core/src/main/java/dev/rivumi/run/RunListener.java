package dev.rivumi.run;

/** Is told of events. Those of one run arrive in order, one at a time; those of different runs may overlap. */
@FunctionalInterface
public interface RunListener {
    /** Handles one event. It should return quickly, since the run's later events wait for it. */
    void onEvent(RunEvent event);
}
