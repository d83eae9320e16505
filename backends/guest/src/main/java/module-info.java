/** The program that supervises a sandbox, and the {@code Sandbox} that talks to it. For authors of backends. */
module dev.rivumi.sandbox.guest {
    requires static org.jspecify;
    requires transitive dev.rivumi.sandbox;

    exports dev.rivumi.sandbox.guest;
    exports dev.rivumi.sandbox.guest.backend;
}
