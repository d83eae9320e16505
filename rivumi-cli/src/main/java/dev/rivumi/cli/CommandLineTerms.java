package dev.rivumi.cli;

import static java.util.Map.entry;

import dev.rivumi.config.internal.RemedyWording;
import java.util.LinkedHashMap;
import java.util.Map;

/** The flag or key for each remedy that the library gives. {@code RemediesTest} finds any that is missing. */
final class CommandLineTerms {
    /** For a run whose request is a file, in which the names of its fields are the caller's own. */
    static final RemedyWording FOR_REQUEST_FILE = inConfigurationFile(RemedyWording.AS_KEYS)
            .with(Map.ofEntries(
                    entry("Model.openAi", "an OpenAI model"),
                    entry("Model.anthropic", "an Anthropic model"),
                    entry("backend(name)", "--backend"),
                    entry("memoryBytes in the environment", "--memory"),
                    entry("diskBytes in the environment", "--disk"),
                    entry("Egress.withHost", "--allow-host"),
                    entry("Only the operator can allow another.", "Allow another with --allow-check.")));

    /** For a run whose request is given as options. */
    static final RemedyWording FOR_OPTIONS = FOR_REQUEST_FILE.with(Map.ofEntries(
            entry("commit(repository, \"HEAD\")", "--commit HEAD"),
            entry("ignore(...)", "--ignore"),
            entry("ignore(\"!path\")", "--ignore '!path'"),
            entry("ask for neither history nor base", "give neither --history nor --base"),
            entry("Ask for a shorter history or a nearer base", "Give a smaller --history or a nearer --base"),
            entry("Ask for less history", "Give a smaller --history"),
            entry("ask for no history", "give neither --history nor --base"),
            entry("allowedPaths", "--allow"),
            entry("mayChangeTests", "--may-change-tests"),
            entry("mustFailFirst", "--must-fail-first"),
            entry("hiddenFiles", "--hidden"),
            entry("keep needs", "--keep needs"),
            entry("followUp", "--follow-up"),
            entry("maxSteps", "--max-steps"),
            entry("maxTokens", "--max-tokens"),
            entry("maxCost", "--max-cost"),
            entry("wallTimeSeconds", "--wall-time"),
            entry("checkTimeSeconds", "--check-time"),
            entry("Leave the field out", "Leave the option out"),
            entry("applyTo", "--apply"),
            entry("commitTo", "--branch")));

    private CommandLineTerms() {}

    private static RemedyWording inConfigurationFile(RemedyWording keys) {
        Map<String, String> terms = new LinkedHashMap<>(keys.terms());
        terms.replaceAll((phrase, key) -> key + " in --config");
        return new RemedyWording(terms);
    }
}
