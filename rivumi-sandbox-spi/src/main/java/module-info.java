/** The interface between Rivumi and its sandbox backends. It needs only the JDK. */
module dev.rivumi.sandbox {
    requires static org.jspecify;

    exports dev.rivumi.sandbox;
    exports dev.rivumi.sandbox.internal to
            dev.rivumi.agent,
            dev.rivumi.runtime,
            dev.rivumi.sandbox.cloudflare,
            dev.rivumi.sandbox.docker,
            dev.rivumi.sandbox.guest,
            dev.rivumi.sandbox.kubernetes,
            dev.rivumi.sandbox.local,
            dev.rivumi.sandbox.microvm,
            dev.rivumi.testkit;

    uses dev.rivumi.sandbox.SandboxProviderFactory;
}
