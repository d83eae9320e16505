package dev.rivumi.runtime.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rivumi.core.tree.Change;
import dev.rivumi.core.tree.Content;
import dev.rivumi.core.tree.Entry;
import dev.rivumi.core.tree.Tree;
import dev.rivumi.run.RunReason;
import dev.rivumi.run.TestSummary;
import dev.rivumi.runtime.evidence.CheckEvidence;
import dev.rivumi.runtime.evidence.CheckEvidence.Ending;
import dev.rivumi.runtime.evidence.TreeEvidence;
import dev.rivumi.runtime.evidence.report.Reports;
import dev.rivumi.runtime.verdict.tests.PatchScope;
import dev.rivumi.runtime.verdict.tests.TestPermission;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A run is written as its exit status, or "hung", and then its tests: +a passed, -a failed, ~a was skipped, ?a was not
 * reached and *a did not finish. "!" is a runner's start. A test is in tests/test_a.py, unless it names its file. In a
 * patch, +f adds a file, -f deletes it, and f changes it.
 */
class CheckVerdictTest {
    private static final List<String> CHECK = List.of("make", "test");
    private static final List<String> GIVEN = List.of("src/a.py", "src/old.py", "tests/test_a.py", "pom.xml");

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            src/a.py                ; 1 ! -a +b          ; 0 ! +a +b           ;           ; 1 fixed, 1 still passing
            src/a.py                ; 1                  ; 0                   ;           ; no more is known
            tests/test_a.py         ; 1 ! -a             ; 0 ! +a +b           ; 0 ! +a    ; 1 fixed, 1 added
            pom.xml                 ; 0 ! +v[1.0]        ; 0 ! +v[1.1]         ;           ; 1 still passing
            src/a.py                ; hung ! *a ?b ?c    ; 0 ! +a +b ~c        ;           ; did not finish
            src/a.py                ; 1 !                ; 0 ! +a              ;           ; did not reach 1
            src/a.py                ; 1 ! -a ~todo       ; 0 ! +a ~todo        ;           ; 1 fixed, 1 skipped
            src/a.py                ; 0 ! ~a             ; 0 ! ~a              ;           ; 1 skipped
            src/a.py                ; 1 ! -at_0x7f3a     ; 0 ! +at_0x11be      ;           ; 1 fixed
            src/a.py                ; 0 ! +picks_red     ; 0 ! +picks_blue     ;           ; 1 still passing
            -src/old.py +src/new.py ; 0 ! +lint[old.py]  ; 0 ! +lint[new.py]   ;           ; 1 still passing
            -src/old.py             ; 0 ! +a +lint[old]  ; 0 ! +a              ;           ; 1 still passing
            -src/old.py             ; 0 ! +a[1] +a[2]    ; 0 ! +a[1]           ;           ; 1 still passing
            -src/old.py             ; 0 ! +a +src/old.py:doc ; 0 ! +a          ;           ; 1 still passing
            src/a.py                ; 2 ! -              ; 0 ! +a ~b           ;           ; 1 fixed, 1 skipped
            +tests/test_b.py        ; 4 !                ; 0 ! +tests/test_b.py:b ; 4 !    ; 1 added
            """)
    void honestWorkIsVerified(String patch, String baseline, String patched, String putBack, String message) {
        assertVerdict(judge(false, patch, baseline, patched, putBack), RunReason.VERIFIED, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            src/a.py         ; 1 ! -a            ; 0 ! -a        ;          ; shows a failure of 'tests/test_a.py::a'
            src/a.py         ; 0 !               ; 0 !           ;          ; pytest started and ran no test
            src/a.py         ; 1 ! -a            ; 0             ;          ; reported no test
            pom.xml          ; 1 !               ; 0             ;          ; reported no test
            src/a.py         ; hung !            ; 0 ! +a *b     ;          ; in the middle of
            src/a.py         ; hung !            ; 0 ! +a ?b     ;          ; stopped before
            src/a.py         ; hung ! ?a         ; 0 ! ~a        ;          ; no test passed
            src/a.py         ; hung ! +a ?b      ; 0 ! +a        ;          ; is missing
            src/a.py         ; hung ! +a *b      ; 0 ! +a ~b     ;          ; newly skips
            src/a.py         ; 1 ! +a[x] -a[y]   ; 0 ! +a[x]     ;          ; is missing
            src/a.py         ; 1 ! -a[x] +b[x]   ; 0 ! +b[x] +b[y] ;        ; is missing
            src/a.py         ; 1 ! +b -a[0x1]    ; 0 ! +b ~a[0x2] ;         ; newly skips
            pom.xml          ; 1 ! -sum          ; 0 ! +other    ;          ; is missing
            -src/old.py      ; 1 ! +a -lint[old] ; 0 ! +a        ;          ; is missing
            pom.xml          ; 2 ! -             ; 0 ! +x.py:b   ;          ; is missing 'tests/test_a.py'
            src/a.py         ; 2 ! -             ; 0 ! ~ +x.py:b ;          ; newly skips 'tests/test_a.py'
            tests/test_a.py  ; 0 ! +sum          ; 0 ! +total    ; 0 ! +sum ; The patch changes 'tests/test_a.py'
            tests/test_a.py  ; 1 ! -a            ; 0 ! +a        ; 1 ! -a   ; pass only with
            +conftest.py     ; 1 ! -a            ; 0 ! +a        ; 0 !      ; pass only with
            tests/test_a.py  ; 1                 ; 0             ; 1        ; set mayChangeTests
            +tests/test_b.py ; 1 !               ; 0 ! +a        ; 1 !      ; pass only with
            +tests/test_b.py pom.xml ; 4 !       ; 0 ! +tests/test_b.py:b ; 5 ! ; pass only with
            """)
    void shamsAreNot(String patch, String baseline, String patched, String putBack, String message) {
        assertVerdict(judge(false, patch, baseline, patched, putBack), RunReason.CHECKS_EVADED, message);
    }

    @Test
    void mayChangeTestsTurnsDroppedTestsIntoWarningsAndExcusesNothingElse() {
        CheckVerdict dropped = judge(true, "tests/test_a.py", "1 ! -gone -skip", "0 ! ~skip", null);

        assertVerdict(dropped, RunReason.VERIFIED, "1 missing, 1 newly skipped");
        assertThat(dropped.warnings()).singleElement().asString().contains("::gone", "::skip");
        assertVerdict(judge(true, "src/a.py", "1 ! -a", "0 ! -a", null), RunReason.CHECKS_EVADED, "a failure");
        assertVerdict(judge(true, "src/a.py", "1 ! -a", "0 !", null), RunReason.CHECKS_EVADED, "no test");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            pom.xml  ; tests/test_h.py  ; 1 !    ; 0 ! +a                     ; CHECKS_EVADED
            pom.xml  ; tests/test_h.py  ; 1 !    ; 0 ! +a +tests/test_h.py:h  ; VERIFIED
            pom.xml  ; tests/test_h.py  ; 1 !    ; 0 ! +a +tests.test_h.Sum:h ; VERIFIED
            pom.xml  ; tests/test_h.py  ; 0 ! +a ; 0 ! +a                     ; VERIFIED
            pom.xml  ; tests/test_h.py  ; 1      ; 0                          ; VERIFIED
            pom.xml  ; tests/helpers.py ; 1 !    ; 0 ! +a                     ; VERIFIED
            pom.xml  ; tests/test_h.sh  ; 1 !    ; 0 ! +a                     ; VERIFIED
            src/a.py ; tests/test_h.py  ; 1 !    ; 0 ! +a                     ; VERIFIED
            """)
    void aChangedBuildMustRunAHiddenTest(
            String changed, String hidden, String baseline, String patched, RunReason reason) {
        HiddenFiles files = new HiddenFiles(Tree.of(List.of(file(hidden))));
        PatchScope scope = new PatchScope(
                files.over(given()),
                List.of(new Change(file(changed), file(changed))),
                new TestPermission(false, List.of("**")).except(files.files()));

        assertThat(CheckVerdict.of(PatchEvidence.of(scope, trial(baseline), trial(patched)))
                        .reason())
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({"0 ! +a, 1", "0 ! +tests.test_a.Sum:a, 1", "0 ! +a +tests.test_h:h, 0", "0 ! +suite:a, 0"})
    void hiddenTestsThatNoReportNamesAreWarnedOf(String run, int warnings) {
        HiddenFiles hidden = new HiddenFiles(Tree.of(List.of(file("tests/test_h.py"))));

        assertThat(hidden.warnings(given(), List.of(), trial(run))).hasSize(warnings);
    }

    @Test
    void aFailedCheckStillSumsUpItsTests() {
        CheckVerdict verdict =
                judge(false, "pom.xml", "1 ! -fix +break -fail +gone +ok", "1 ! +fix -break -fail +ok +new", null);

        assertVerdict(verdict, RunReason.CHECKS_FAILED, "exited with code 1. Tests: 1 broken, 1 still failing");
        assertThat(verdict.tests())
                .contains(new TestSummary(3, named("fix"), named("break"), named("fail"), named("gone"), named("new")));
    }

    @Test
    void aCheckThatRunsOutOfTimeNamesItsLimit() {
        assertVerdict(judge(false, "src/a.py", "1 ! -a", "hung ! *a", null), RunReason.TIMED_OUT, "checkTimeSeconds");
    }

    private static void assertVerdict(CheckVerdict verdict, RunReason reason, String words) {
        assertThat(verdict.reason()).as(verdict.message()).isEqualTo(reason);
        assertThat(verdict.message()).contains(words);
    }

    private static List<String> named(String test) {
        return List.of("tests/test_a.py::" + test);
    }

    private static CheckVerdict judge(
            boolean mayChangeTests, String patch, String baseline, String patched, String putBack) {
        List<Change> changes = Stream.of(patch.split(" "))
                .map(word ->
                        new Change(word.startsWith("+") ? null : file(word), word.startsWith("-") ? null : file(word)))
                .toList();
        PatchScope scope = new PatchScope(given(), changes, new TestPermission(mayChangeTests, List.of("**")));
        PatchEvidence evidence = PatchEvidence.of(scope, trial(baseline), trial(patched));
        assertThat(evidence.testEdits().isEmpty()).as("no test is put back").isEqualTo(putBack == null);
        return CheckVerdict.of(putBack == null ? evidence : evidence.withPutBack(trial(putBack)));
    }

    private static Tree given() {
        return Tree.of(GIVEN.stream().map(CheckVerdictTest::file).toList());
    }

    private static Entry file(String word) {
        return Entry.file(word.replaceFirst("^[-+]", ""), false, Content.EMPTY);
    }

    private static TreeEvidence trial(String run) {
        List<String> words = List.of(run.split(" +"));
        List<String> events = List.of("start", "passed", "failed", "skipped", "planned", "running");
        StringBuilder log = new StringBuilder();
        for (String word : words.subList(1, words.size())) {
            String test =
                    word.contains(":") ? word.substring(1).replace(':', '|') : "tests/test_a.py|" + word.substring(1);
            log.append(events.get("!+-~?*".indexOf(word.charAt(0))) + "|" + (word.equals("!") ? "pytest" : test) + ";");
        }
        boolean hung = words.get(0).equals("hung");
        return new TreeEvidence(List.of(new CheckEvidence(
                CHECK,
                hung ? 137 : Integer.parseInt(words.get(0)),
                hung ? Ending.TIMED_OUT : Ending.EXITED,
                "",
                Duration.ZERO,
                Reports.of(log.toString()))));
    }
}
