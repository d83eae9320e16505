package com.example.app;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.rivumi.sandbox.SandboxProvider;
import dev.rivumi.testkit.RivumiExtension;
import dev.rivumi.testkit.conformance.ProviderConformance;
import dev.rivumi.testkit.model.ScriptedModel;
import dev.rivumi.testkit.sandbox.FakeProvider;
import java.io.IOException;
import java.net.Socket;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.extension.ExtendWith;

/** The extension and the conformance suite, on the application's JUnit. */
@ExtendWith(RivumiExtension.class)
class TestKit {
    private static final Set<ScriptedModel> USED = new HashSet<>();

    private final ScriptedModel model;

    TestKit(ScriptedModel model) {
        this.model = model;
    }

    @RepeatedTest(2)
    void eachTestHasOneModelOfItsOwn(ScriptedModel same) {
        assertSame(model, same);
        assertTrue(USED.add(model));
    }

    @AfterAll
    static void eachWasClosed() {
        assertEquals(2, USED.size());
        for (ScriptedModel model : USED) {
            assertThrows(IOException.class, () -> new Socket("127.0.0.1", model.origin().getPort()).close());
        }
    }

    @Nested
    class Conformance extends ProviderConformance {
        @Override
        protected SandboxProvider openProvider() {
            return new FakeProvider();
        }

        @Override
        protected Optional<String> reasonToSkip(String rule) {
            return rule.matches("P[1-4]|F[1-3]") ? Optional.empty() : Optional.of("a few rules are enough here");
        }
    }
}
