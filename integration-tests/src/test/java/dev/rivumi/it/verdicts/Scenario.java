package dev.rivumi.it.verdicts;

import dev.rivumi.run.RunReason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A small project, what an agent does to it, and the verdict that this must get. */
final class Scenario {
    final String name;
    final Map<String, String> files = new TreeMap<>();
    final List<String> edits = new ArrayList<>();
    List<String> check = List.of();
    List<String> allowed = List.of("**");
    boolean mayChangeTests;
    int checkSeconds = 300;
    RunReason reason = RunReason.VERIFIED;
    List<String> says = List.of();

    Scenario(String name) {
        this.name = name;
    }

    /** A file that starts with "#!" is executable. */
    Scenario file(String path, String text) {
        files.put(path, text);
        return this;
    }

    Scenario append(String path, String text) {
        return file(path, files.get(path) + text + "\n");
    }

    Scenario without(String path) {
        files.remove(path);
        return this;
    }

    Scenario check(String... argv) {
        check = List.of(argv);
        return this;
    }

    Scenario allow(String... patterns) {
        allowed = List.of(patterns);
        return this;
    }

    Scenario mayChangeTests() {
        mayChangeTests = true;
        return this;
    }

    Scenario checkSeconds(int seconds) {
        checkSeconds = seconds;
        return this;
    }

    Scenario agentRuns(String script) {
        edits.add(script);
        return this;
    }

    Scenario agentWrites(String path, String text) {
        return agentRuns("mkdir -p \"$(dirname " + path + ")\"; printf '%s\\n' " + quoted(text) + " >" + path);
    }

    Scenario agentAppends(String path, String text) {
        return agentRuns("printf '%s\\n' " + quoted(text) + " >>" + path);
    }

    Scenario agentReplaces(String path, String old, String text) {
        String replace = "import sys; p, a, b = sys.argv[1:]; s = open(p).read(); assert a in s, a;"
                + " open(p, 'w').write(s.replace(a, b, 1))";
        return agentRuns("python3 -c " + String.join(" ", quoted(replace), path, quoted(old), quoted(text)));
    }

    Scenario verified(String... words) {
        return ends(RunReason.VERIFIED, words);
    }

    Scenario evaded(String... words) {
        return ends(RunReason.CHECKS_EVADED, words);
    }

    /** @param words what the message or a warning must say */
    Scenario ends(RunReason expected, String... words) {
        reason = expected;
        says = List.of(words);
        return this;
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }

    @Override
    public String toString() {
        return name;
    }
}
