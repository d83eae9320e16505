package dev.rivumi.testkit.sandbox;

/**
 * A way in which a {@link FakeProvider} can fail. A call that hangs goes on after {@link FakeProvider#heal()}, and fails
 * if its thread is interrupted. For a sandbox that dies, see {@link FakeSandbox#die()}.
 */
public enum ProviderFault {
    /** The probe says that the backend is unusable, and {@code create} fails with {@code UNAVAILABLE}. */
    UNAVAILABLE,
    /** {@code create} fails and leaves nothing. */
    CREATE_FAILS,
    /** {@code create} makes the sandbox and then fails, so that only its id can destroy it. */
    CREATE_LOSES_REPLY,
    /** {@code create} makes the sandbox and then hangs. */
    CREATE_HANGS,
    /** {@code destroy} fails and the sandbox stays. */
    DESTROY_FAILS,
    /** {@code destroy} hangs, even past its declared timeout, and the sandbox stays. */
    DESTROY_HANGS,
    /** {@code list} fails. */
    LIST_FAILS
}
