package dev.rivumi.request;

import static dev.rivumi.request.Requests.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckTemplateTest {
    private static final RequestValidator VALIDATOR = RequestValidator.of(RequestPolicy.builder()
            .allowCheck(CheckTemplate.of(List.of("mvn", "test", "-Dtest=NAME"), "NAME", "[\\w.]+(#\\w+)?"))
            .allowCheck(CheckTemplate.of(List.of("make", "ANY"), "ANY", ".*"))
            .environment("bare", List.of())
            .build());

    @ParameterizedTest
    @CsvSource({
        "mvn|test|-Dtest=a.OneTest#adds, true",
        "mvn|test|-Dtest=, false",
        "mvn|test|-Dtest=One -Dx=y, false",
        "mvn|test|-Dtest=One|-Dx=y, false",
        "mvn|test|-Dother=One, false",
        "mvn|deploy|-Dtest=One, false",
        "make|adds two numbers [a=1], true",
        "make|--eval=x, false",
        "make|@file, false",
        "make|+x, false",
        "make|SHELL:=x, false",
        "'make|a\nb', false"
    })
    void g2AValueMatchesWholeAndNeverBecomesAnotherArgumentOrOption(String check, boolean allowed) {
        RunRequest.Builder request = VALIDATOR.request("x").check(check.split("\\|", -1));

        assertThat(problems(request::build))
                .isEqualTo(allowed ? List.of() : List.of("check_argv_not_allowed /checks/0"));
        assertThat(problems(request.environment("bare")::build)).containsExactly("check_argv_not_allowed /checks/0");
    }

    @Test
    void aRefusalShowsThePattern() {
        assertThatThrownBy(() -> VALIDATOR.request("x").check("mvn").build())
                .hasMessageContaining("\"-Dtest=NAME\"] where NAME matches [\\w.]+(#\\w+)?");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"NAME|x", "x|y", "x|NAME|NAME", "x|--NAME", "x|-DNAME=1", "sh|-c|NAME", "sh|-c|pytest NAME"})
    void aParameterCannotStandWhereItWouldChooseAProgramAnOptionOrAScript(String check) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CheckTemplate.of(List.of(check.split("\\|", -1)), "NAME", "\\w+"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"(a", "a)", "[a", "*", "a**", "(a)\\1", "(?=a)", "a{3,2}", "[b-a]", "(a{999}){999}", "a$b"})
    void aPatternThatCannotBeMatchedInLinearTimeIsRefused(String pattern) {
        assertThatIllegalArgumentException().isThrownBy(() -> ValuePattern.compile(pattern));
    }

    @Test
    void aPatternThatMakesBacktrackingEndlessIsAnswered() {
        assertThat(ValuePattern.compile("^((a*)*|\\w+)+b{1,9}$").matches("a".repeat(999) + "!"))
                .isFalse();
    }

    @Test
    void randomPatternsMatchAsTheJdksDo() {
        Random random = new Random(1);
        int matched = 0;
        for (int round = 0; round < 5_000; round++) {
            String pattern = pattern(random, 3);
            String value = random.ints(random.nextInt(5), 0, 3)
                    .mapToObj(List.of("a", "b", ".")::get)
                    .collect(Collectors.joining());
            boolean expected = Pattern.matches(pattern, value);
            assertThat(ValuePattern.compile(pattern).matches(value))
                    .as("%s on %s", pattern, value)
                    .isEqualTo(expected);
            matched += expected ? 1 : 0;
        }
        assertThat(matched).isBetween(1_000, 4_000);
    }

    private static String pattern(Random random, int depth) {
        List<String> characters = List.of("a", "b", ".", "\\.", "\\w", "[ab]", "[^a]");
        List<String> repetitions = List.of("*", "+", "?", "{2}", "{1,}", "{0,2}");
        return switch (depth == 0 ? 0 : random.nextInt(4)) {
            case 0 -> characters.get(random.nextInt(characters.size()));
            case 1 -> pattern(random, depth - 1) + pattern(random, depth - 1);
            case 2 -> pattern(random, depth - 1) + "|" + pattern(random, depth - 1);
            default -> "(" + pattern(random, depth - 1) + ")" + repetitions.get(random.nextInt(repetitions.size()));
        };
    }
}
