package dev.rivumi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.cli.settings.SettingKeys;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reads the library's sources, so that a new message cannot name a setting in the wrong caller's terms. */
class RemediesTest {
    private static final Path ROOT = Path.of(System.getProperty("rivumi.root"));
    private static final Pattern MODULES = Pattern.compile(
            "(rivumi-(core|git|gateway|runtime|agent|sandbox-spi)|backends/\\w+)/src/main/java/.*\\.java");
    private static final String LITERAL = "\"(?:\\\\.|[^\"\\\\\\n]++)*+\"";
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)/\\*.*?\\*/|//[^\\n]*|'\\\\?.'|\"\"\".*?\"\"\"|(" + LITERAL + "(?:\\s*\\+\\s*" + LITERAL + ")*)");
    private static final Pattern FLAG = Pattern.compile("(?<![\\w\"-])--[a-z][a-z-]*");
    private static final Pattern JAVA_NAME = Pattern.compile(
            "\\b[A-Z][a-z]\\w+\\.[a-zA-Z]\\w+|\\b[a-z]+[A-Z][a-z]\\w*|\\b[a-z]+\\((\\.\\.\\.|\"|name|\\))");

    /** Parts of messages that hold what looks like a name in Java, and are right as they are. */
    private static final List<String> NOT_FOR_THE_COMMAND_LINE = List.of(
            // The names of other programs and formats.
            "gVisor",
            "buildSrc",
            "podPidsLimit",
            "cachedInput=",
            "chatCompletion",
            "insteadOf",
            "{\"maxSteps\": 12}",
            // Mistakes that only a program can make.
            "Guest.binary",
            "canCopyOnWrite()",
            "Placement.INSIDE",
            "one by one with file(...)",
            "exactly one directory(...)",
            "Runs.find",
            "tokenVerifier(...)",
            "changes().isEmpty()",
            "Use GitRepository.",
            "a model(...) and an agent(...)",
            "nextCursor",
            "SandboxOptions.withKey",
            "SandboxOptions.withOptionalSetup",
            "Command.withTerminal");

    private static final Pattern OUT_OF_RANGE = Pattern.compile("^(The default for )?\\w+ must be ");

    private static final Set<String> messages = new TreeSet<>();

    @Test
    void everyNameInAMessageBecomesAFlagOrAKey() {
        assertThat(messages)
                .hasSizeGreaterThan(500)
                // The settings name a value that is out of range by its key.
                .filteredOn(message -> !OUT_OF_RANGE.matcher(message).find())
                .filteredOn(message -> NOT_FOR_THE_COMMAND_LINE.stream().noneMatch(message::contains))
                .filteredOn(message -> JAVA_NAME
                        .matcher(CommandLineTerms.FOR_OPTIONS.reword(message))
                        .find())
                .as("messages with a name that RemedyWording.AS_KEYS and CommandLineTerms lack")
                .isEmpty();
    }

    @Test
    void everyTermIsAFlagOrAKeyThatExists() {
        for (String term : CommandLineTerms.FOR_OPTIONS.terms().values()) {
            assertThat(flagsIn(term)).isSubsetOf(flags());
            if (term.endsWith(" in --config")) {
                assertThat(SettingKeys.all()).contains(term.split("[: ]", 2)[0]);
            }
        }
    }

    @Test
    void everyPhraseIsStillInAMessage() {
        String all = String.join("\n", messages);

        assertThat(CommandLineTerms.FOR_OPTIONS.terms().keySet())
                .filteredOn(phrase -> !all.contains(phrase))
                .isEmpty();
    }

    @Test
    void theLibraryTellsJavaOfNoFlag() {
        List<String> ours = flags();

        assertThat(messages)
                .filteredOn(message -> !Collections.disjoint(flagsIn(message), ours))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Allow it with Egress.withHost("a.example.com:443").   | Allow it with --allow-host 'a.example.com:443'.
            Allow it with Model.allowing(SideDoor.HOSTED_TOOLS).  | Allow it with models.side-doors in --config 'hosted-tools'.
            The model's file 'maxSteps' is outside allowedPaths.  | The model's file 'maxSteps' is outside --allow.
            See src/maxSteps, maxCost.java and Limits::maxTokens. | See src/maxSteps, maxCost.java and Limits::maxTokens.
            """)
    void argumentsAndTheUsersOwnNamesAreKept(String message, String reworded) {
        assertThat(CommandLineTerms.FOR_OPTIONS.reword(message)).isEqualTo(reworded);
    }

    private static List<String> flags() {
        return flagsIn(
                Cli.run("run", "--help").out() + Cli.run("serve", "--help").out());
    }

    private static List<String> flagsIn(String text) {
        return FLAG.matcher(text).results().map(MatchResult::group).toList();
    }

    /** Finds each string that has words in it, joined with those that are added to it. */
    @BeforeAll
    static void readMessages() throws IOException {
        try (Stream<Path> files = Files.find(
                ROOT,
                16,
                (file, unused) ->
                        MODULES.matcher(ROOT.relativize(file).toString()).matches())) {
            for (Path file : files.toList()) {
                TOKEN.matcher(Files.readString(file))
                        .results()
                        .flatMap(token -> Stream.ofNullable(token.group(1)))
                        .map(text -> text.replaceAll("(?<!\\\\)\"\\s*\\+\\s*\"|^\"|\"$", "")
                                .replace("\\\"", "\""))
                        .filter(text -> (text.contains(" ") || text.matches("\\w+\\."))
                                && !text.contains("\\")
                                && !text.matches("(\\w+\\[|, \\w+=).*"))
                        // An argument that is filled in as the message is made.
                        .map(text -> text.replaceFirst("\\(\"[^\"]*$", ""))
                        .forEach(messages::add);
            }
        }
    }
}
