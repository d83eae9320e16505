package dev.rivumi.gateway.secrets;

import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import okio.Buffer;

/**
 * Finds the parts of a key that a provider quotes of its own accord, for those that happen to look like a word. What the
 * agent sent is never counted as one, or an echo would tell it which of its guesses were right.
 */
public final class KeyFragments {
    private static final int SHORTEST = 4;
    private static final Pattern RUN = Pattern.compile("[A-Za-z0-9]{" + SHORTEST + ",}+");

    private final String randomParts;
    /** Every four neighbouring characters of the random parts that the agent has not sent, in any letter case. */
    private final Set<String> unsent;

    /** Takes all that the agent has sent, and does not consume it. */
    public KeyFragments(String key, Buffer... sent) {
        // The request is read without the key, or the time that a huge one takes would tell which guesses were right.
        FourGrams guesses = new FourGrams(sent);
        randomParts = KeyShapes.randomPartsOf(key);
        unsent = RUN.matcher(randomParts)
                .results()
                .flatMap(run -> foursOf(run.group()))
                .filter(four -> !guesses.contains(four))
                .collect(Collectors.toSet());
    }

    public String hideIn(String text) {
        return RUN.matcher(text).replaceAll(run -> isQuoted(run.group()) ? KeyShapes.HIDDEN : run.group());
    }

    private boolean isQuoted(String run) {
        return randomParts.contains(run) && foursOf(run).anyMatch(unsent::contains);
    }

    private static Stream<String> foursOf(String run) {
        return IntStream.rangeClosed(SHORTEST, run.length()).mapToObj(end -> run.substring(end - SHORTEST, end));
    }
}
