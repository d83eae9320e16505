/** The interface between Rivumi and its sandbox backends. It needs only the JDK. */
module dev.rivumi.sandbox {
    requires static org.jspecify;

    exports dev.rivumi.sandbox;

    uses dev.rivumi.sandbox.SandboxProviderFactory;
}
