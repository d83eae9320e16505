package dev.rivumi.sandbox.kubernetes;

import dev.rivumi.sandbox.SandboxException;
import dev.rivumi.sandbox.SandboxException.Kind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * What the guest finds in a new pod.
 *
 * @param networked whether it has an interface other than loopback
 * @param variables those of its image and its container, without the ones that Kubernetes adds to every pod
 */
record PodSurvey(boolean networked, Map<String, String> variables) {
    private static final Pattern VARIABLE =
            Pattern.compile("variable (?!KUBERNETES_|HOSTNAME=)([^=]+)=(.*)", Pattern.DOTALL);

    static PodSurvey parse(String answer, Set<String> withheld) {
        List<String> records = List.of(answer.split("\0", -1));
        // An answer that was cut short could pass for one with no interface.
        if (!records.get(records.size() - 1).equals("end")) {
            throw SandboxException.withRemedy(
                    Kind.FAILED, "The guest's survey of its pod was cut short.", "Try again.");
        }
        Map<String, String> variables = new HashMap<>();
        records.stream()
                .map(VARIABLE::matcher)
                .filter(match -> match.matches() && !withheld.contains(match.group(1)))
                .forEach(match -> variables.put(match.group(1), match.group(2)));
        return new PodSurvey(records.stream().anyMatch(line -> line.startsWith("interface ")), variables);
    }
}
