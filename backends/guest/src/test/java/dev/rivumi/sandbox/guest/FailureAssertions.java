package dev.rivumi.sandbox.guest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rivumi.sandbox.SandboxException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class FailureAssertions {
    private FailureAssertions() {}

    static void assertFails(SandboxException.Kind kind, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        SandboxException.class,
                        e -> assertThat(e.kind()).as(e.getMessage()).isEqualTo(kind))
                .hasMessageContaining(words);
    }
}
