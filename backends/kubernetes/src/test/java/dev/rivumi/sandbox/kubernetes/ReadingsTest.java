package dev.rivumi.sandbox.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Statuses, policies and surveys that the test cluster cannot be made to give. */
class ReadingsTest {
    private static final KubernetesSerialization YAML = new KubernetesSerialization();
    private static final String KILLED =
            "containerStatuses: [{name: sandbox, state: {terminated: {exitCode: 137, reason: OOMKilled}}}]";

    @Test
    void aContainerKilledWholeRanOutOfMemory() {
        assertThat(state("phase: Failed, " + KILLED).ranOutOfMemory()).isTrue();
        assertThat(state("phase: Failed, " + KILLED.replace("OOMKilled", "Error"))
                        .ranOutOfMemory())
                .isFalse();
    }

    @Test
    void anEvictionByTheNodeIsNotTheSandboxesOwnLimit() {
        PodState evicted = state("phase: Failed, reason: Evicted, message: \"Low on\\nmemory\\e[2J\", " + KILLED);

        assertThat(evicted.ranOutOfMemory()).isFalse();
        assertThat(evicted.ending()).contains("The pod was evicted: Low on memory\\u001b[2J.");
    }

    @Test
    void aPodThatItsNodeTurnsAwayDoesNotStart() {
        assertThat(state("phase: Failed, reason: OutOfcpu, message: Not enough")
                        .failureToStart()
                        .orElseThrow())
                .hasMessageContaining("(OutOfcpu): Not enough.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Egress  | true  | {}
            Ingress | false | {}
            Egress  | true  | {matchLabels: {role: sandbox}}
            Egress  | false | {matchLabels: {role: canary}}
            Egress  | true  | {matchExpressions: [{key: role, operator: In, values: [x, sandbox]}]}
            Egress  | false | {matchExpressions: [{key: role, operator: NotIn, values: [sandbox]}]}
            Egress  | true  | {matchExpressions: [{key: other, operator: NotIn, values: [sandbox]}]}
            Egress  | false | {matchExpressions: [{key: other, operator: Exists}]}
            Egress  | true  | {matchExpressions: [{key: other, operator: DoesNotExist}]}
            """)
    void aPolicyCountsWhereItSelectsThePod(String type, boolean applies, String selector) {
        String form =
                "kind: NetworkPolicy\nmetadata: {name: p}\nspec: {policyTypes: [%s], podSelector: %s, egress: [%s]}";
        NetworkPolicy denying = YAML.unmarshal(form.formatted(type, selector, ""), NetworkPolicy.class);
        NetworkPolicy allowing =
                YAML.unmarshal(form.formatted(type, selector, "{ports: [{port: 53}]}"), NetworkPolicy.class);
        NetworkPolicy denyAll = YAML.unmarshal(form.formatted("Egress", "{}", ""), NetworkPolicy.class);
        Map<String, String> labels = Map.of("role", "sandbox");

        assertThat(NetworkPolicies.gap(List.of(denying), labels).isEmpty()).isEqualTo(applies);
        assertThat(NetworkPolicies.gap(List.of(denyAll, allowing), labels).isPresent())
                .isEqualTo(applies);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {}                                                                        | true
            {from: [{podSelector: {}}], ports: [{port: 7357, protocol: TCP}]}         | true
            {from: [{podSelector: {matchLabels: {rivumi.dev/role: canary}}}]}         | false
            {from: [{namespaceSelector: {matchLabels: {name: other}}}]}               | false
            {ports: [{port: 80}, {port: 7357, protocol: UDP}]}                        | false
            """)
    void aTrialCountsOnlyIfTheCanaryAcceptsTheSandbox(String rule, boolean accepts) {
        NetworkPolicy policy = YAML.unmarshal(
                "kind: NetworkPolicy\nspec: {policyTypes: [Ingress], podSelector: {}, ingress: [" + rule + "]}",
                NetworkPolicy.class);

        assertThat(NetworkPolicies.canaryAccepts(List.of(policy), Map.of(PodLabels.ROLE, "sandbox")))
                .isEqualTo(accepts);
    }

    @Test
    void aSurveyCountsOnlyWhenItIsWhole() {
        assertThat(PodSurvey.parse(
                        "interface eth0\0variable A=b=\nc\0variable KUBERNETES_PORT=1\0variable X=1\0end", Set.of("X")))
                .isEqualTo(new PodSurvey(true, Map.of("A", "b=\nc")));
        assertThatThrownBy(() -> PodSurvey.parse("", Set.of())).hasMessageContaining("cut short");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            example.com:5000/box:1, example.com:5000/box@A,                   example.com:5000/box@A, A
            python,                 docker-pullable://python@A,               python@A,               A
            docker.io/python:3,     docker.io/library/python@A,               docker.io/python@A,     A
            team/box:1,             mirror.example.com/team/box@A,            team/box@A,             A
            example.com/box@B,      example.com/box@A,                        example.com/box@B,      B
            box:1,                  docker://A,                               A,                      A
            box:1,                  docker.io/library/import-2026-01-01@A,    box:1,                  A
            """)
    void anImageIsAskedForAgainByTheMostExactNameThatANodeCanServe(
            String asked, String reported, String exact, String digest) {
        UnaryOperator<String> whole =
                name -> name.replace("A", "sha256:" + "a".repeat(64)).replace("B", "sha256:" + "b".repeat(64));

        assertThat(PodImage.of(whole.apply(asked), whole.apply(asked), whole.apply(reported)))
                .isEqualTo(new PodImage(whole.apply(digest), whole.apply(exact)));
    }

    private static PodState state(String status) {
        return new PodState(YAML.unmarshal("kind: Pod\nmetadata: {name: p}\nstatus: {" + status + "}", Pod.class));
    }
}
