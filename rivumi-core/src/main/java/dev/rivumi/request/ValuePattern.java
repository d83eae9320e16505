package dev.rivumi.request;

import dev.rivumi.core.internal.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A regular expression that is matched against a whole value by following all its paths at once, so in time linear in
 * the value. The JDK's matcher backtracks, and is asked only whether one character is in one class.
 */
final class ValuePattern {
    private static final int MAX_LENGTH = 1_000;
    private static final int MAX_STATES = 10_000;
    private static final Pattern ONE_CHARACTER = Pattern.compile(
            "\\[\\^?+\\]?+(\\\\.|[^\\[\\]\\\\])*+\\]|\\\\([dDsSwW\\p{Punct} ]|[pP]\\{\\w+\\})|[^\\\\()\\[|*+?{^$]");
    private static final Pattern REPETITION = Pattern.compile("[*+?]|\\{(\\d{1,4})(,(\\d{1,4})?)?\\}");

    /** Takes one character to {@code next} or, if it takes none, is at once in all of {@code forks}. */
    private static final class State {
        private final IntPredicate takes;
        private final List<State> next;
        private final List<State> forks = new ArrayList<>();

        State(IntPredicate takes, List<State> next) {
            this.takes = takes;
            this.next = next;
        }
    }

    /** A piece of the expression: given the state that follows it, it makes the state that starts it. */
    private interface Piece extends UnaryOperator<State> {}

    private final String text;
    private final State start;
    private final State end;
    private int at;
    private int states;

    private ValuePattern(String text) {
        this.text = text;
        at = text.startsWith("^") ? 1 : 0;
        Piece whole = alternatives();
        if (at < text.length()) {
            throw malformed();
        }
        end = fork();
        start = whole.apply(end);
    }

    static ValuePattern compile(String text) {
        if (text.length() > MAX_LENGTH) {
            throw new IllegalArgumentException("A parameter's pattern may have at most 1,000 characters.");
        }
        return new ValuePattern(text);
    }

    boolean matches(String value) {
        Set<State> current = withForks(List.of(start));
        for (int character : value.codePoints().toArray()) {
            current = withForks(current.stream()
                    .filter(state -> state.takes.test(character))
                    .flatMap(state -> state.next.stream())
                    .toList());
        }
        return current.contains(end);
    }

    @Override
    public String toString() {
        return text;
    }

    private static Set<State> withForks(List<State> entered) {
        Set<State> reached = new HashSet<>();
        for (Deque<State> open = new ArrayDeque<>(entered); !open.isEmpty(); ) {
            State state = open.pop();
            if (reached.add(state)) {
                open.addAll(state.forks);
            }
        }
        return reached;
    }

    private Piece alternatives() {
        List<Piece> choices = new ArrayList<>(List.of(sequence()));
        while (skip("|")) {
            choices.add(sequence());
        }
        return next -> fork(choices.stream().map(choice -> choice.apply(next)).toArray(State[]::new));
    }

    private Piece sequence() {
        Deque<Piece> backwards = new ArrayDeque<>();
        while (at < text.length() && "|)".indexOf(text.charAt(at)) < 0 && !(at == text.length() - 1 && skip("$"))) {
            backwards.push(repeated(atom()));
        }
        return next -> {
            State first = next;
            for (Piece piece : backwards) {
                first = piece.apply(first);
            }
            return first;
        };
    }

    private Piece atom() {
        if (skip("(?:") || skip("(")) {
            Piece group = alternatives();
            if (!skip(")")) {
                throw malformed();
            }
            return group;
        }
        Matcher token = ONE_CHARACTER.matcher(text).region(at, text.length());
        if (!token.lookingAt()) {
            throw malformed();
        }
        try {
            Pattern one = Pattern.compile(token.group());
            at = token.end();
            return next -> state(c -> one.matcher(Character.toString(c)).matches(), List.of(next));
        } catch (PatternSyntaxException e) {
            throw malformed();
        }
    }

    private Piece repeated(Piece piece) {
        Matcher times = REPETITION.matcher(text).region(at, text.length());
        if (!times.lookingAt()) {
            return piece;
        }
        at = times.end();
        String sign = times.group();
        int least = times.group(1) != null ? Integer.parseInt(times.group(1)) : sign.equals("+") ? 1 : 0;
        int most = times.group(3) != null ? Integer.parseInt(times.group(3)) : sign.equals("?") ? 1 : least;
        boolean endless = sign.equals("*") || sign.equals("+") || sign.endsWith(",}");
        if (most < least) {
            throw malformed();
        }
        return next -> {
            State first = fork(next);
            if (endless) {
                first.forks.add(piece.apply(first));
            }
            for (int i = most; i > 0; i--) {
                first = i > least ? fork(next, piece.apply(first)) : piece.apply(first);
            }
            return first;
        };
    }

    private State fork(State... forks) {
        State state = state(character -> false, List.of());
        state.forks.addAll(List.of(forks));
        return state;
    }

    private State state(IntPredicate takes, List<State> next) {
        if (++states > MAX_STATES) {
            throw new IllegalArgumentException(
                    "The pattern " + Texts.quote(text) + " repeats too much. Use + in place of large counts.");
        }
        return new State(takes, next);
    }

    private boolean skip(String expected) {
        boolean found = text.startsWith(expected, at);
        at += found ? expected.length() : 0;
        return found;
    }

    private IllegalArgumentException malformed() {
        return new IllegalArgumentException("The pattern " + Texts.quote(text) + " cannot be read at character "
                + (at + 1) + ". Use only characters, classes such as [a-z] or \\w, groups, |, *, +, ? and {m,n}.");
    }
}
