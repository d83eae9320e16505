package dev.rivumi.testkit.conformance;

import static dev.rivumi.testkit.conformance.RuleTrial.assertFails;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.rivumi.sandbox.Protection;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.util.List;
import java.util.stream.Stream;

/** One numbered rule. An id keeps its meaning for ever, because authors refer to it. */
record Rule(String id, String statement, Check check) {
    @FunctionalInterface
    interface Check {
        void run(RuleTrial trial) throws Exception;
    }

    static List<Rule> all() {
        return Stream.of(
                        ProviderRules.ALL,
                        CommandRules.ALL,
                        KillRules.ALL,
                        RunningRules.ALL,
                        FileRules.ALL,
                        StreamRules.ALL,
                        LayerRules.ALL,
                        TunnelRules.ALL,
                        PortRules.ALL,
                        SecurityRules.ALL,
                        LimitRules.ALL,
                        DestructionRules.ALL)
                .flatMap(List::stream)
                .toList();
    }

    /** Returns a rule that is tried where the protection is declared. Elsewhere, requiring it must be refused. */
    static Rule of(Protection protection, String id, String statement, Check check) {
        return new Rule(id, statement, trial -> {
            if (!trial.backend.probe().protections().contains(protection)) {
                assertFails(
                        Kind.UNSUPPORTED,
                        "requiring the undeclared " + protection.id(),
                        () -> trial.create(spec -> spec.require(protection)));
                abort("the backend does not declare " + protection.id() + ", and refuses a spec that requires it");
            }
            check.run(trial);
        });
    }

    @Override
    public String toString() {
        return id + " " + statement;
    }
}
