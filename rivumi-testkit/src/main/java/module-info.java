/** Fakes, a scripted model, and the conformance suite for sandbox backends. */
module dev.rivumi.testkit {
    requires static org.jspecify;
    // Not transitive, so that a module which uses only the fakes compiles without JUnit.
    requires static org.junit.jupiter.api;
    requires transitive dev.rivumi.core;
    requires transitive dev.rivumi.sandbox;
    requires com.fasterxml.jackson.databind;

    exports dev.rivumi.testkit;
    exports dev.rivumi.testkit.conformance;
    exports dev.rivumi.testkit.model;
    exports dev.rivumi.testkit.sandbox;
}
