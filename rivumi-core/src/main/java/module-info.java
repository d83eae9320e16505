/** The contract of a run: request, policy, validator, result, events, and the interface for submitting runs. */
module dev.rivumi.core {
    requires static org.jspecify;
    requires com.fasterxml.jackson.databind;

    exports dev.rivumi.request;
    exports dev.rivumi.run;
    exports dev.rivumi.core.change to
            dev.rivumi.git,
            dev.rivumi.runtime;
    exports dev.rivumi.core.internal to
            dev.rivumi.agent,
            dev.rivumi.client,
            dev.rivumi.gateway,
            dev.rivumi.git,
            dev.rivumi.runtime,
            dev.rivumi.server,
            dev.rivumi.testkit;
    exports dev.rivumi.core.tree to
            dev.rivumi.client,
            dev.rivumi.git,
            dev.rivumi.runtime,
            dev.rivumi.server,
            dev.rivumi.testkit;

    uses dev.rivumi.core.change.GitOperations;
    uses dev.rivumi.core.internal.RepositoryLoader;
}
