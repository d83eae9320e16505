package dev.rivumi.runtime.evidence.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.rivumi.core.internal.Json;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReportReadersTest {
    private static final String SOURCE = "shop/src/test/java/a/CartTest.java";

    @Test
    void theReaderAgreesWithReportsOfOtherTools() throws IOException {
        Path folder = Path.of(System.getProperty("rivumi.root", ".."), "../shared/data/junit-xml");
        assumeTrue(Files.isDirectory(folder), "There is no " + folder);
        Map<TestOutcome, String> words = Map.of(
                TestOutcome.PASSED,
                "success",
                TestOutcome.SKIPPED,
                "skipped",
                TestOutcome.FAILED,
                "failure",
                TestOutcome.ERROR,
                "error");
        JsonNode expected = Json.parse(Files.readString(folder.resolve("expected.json")));

        assertThat(expected.properties()).isNotEmpty().allSatisfy(sample -> {
            Map<String, Integer> counts = new HashMap<>();
            String found;
            try (InputStream report = Files.newInputStream(folder.resolve(sample.getKey()))) {
                JUnitXml.read(report, test -> counts.merge(words.get(test.outcome()), 1, Integer::sum));
                found = counts.toString().replaceAll("(\\w+)=", "\"$1\":");
            } catch (UnreadableReportException e) {
                found = "\"unreadable\"";
            }
            assertThat(Json.parse(found)).as(sample.getKey()).isEqualTo(sample.getValue());
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target/surefire-reports | <T/>                                          | PASSED
            target/surefire-reports | <T><flakyFailure/></T>                        | PASSED
            target/surefire-reports | <T><failure/><rerunFailure/></T>              | FAILED
            target/surefire-reports | <T><system-out><failure/></system-out></T>    | PASSED
            target/surefire-reports | <T><failure/></T><T/>                         | FAILED
            target/surefire-reports | <T><skipped type="todo"/><failure/></T>       | SKIPPED
            target/surefire-reports | <T status="notrun"/>                          | SKIPPED
            build/test-results/test | <T><failure/></T><T/>                         | PASSED
            build/test-results/test | <T/><T><error/></T>                           | ERROR
            """)
    void aCaseIsNamedByItsSourceAndItsWorstRunCountsUnlessItWasRetried(String folder, String cases, TestOutcome outcome)
            throws IOException {
        String xml = cases.replace("<T", "<testcase classname='a.CartTest$Empty' name='sums'")
                .replace("T>", "testcase>");

        assertThat(read("shop/" + folder + "/TEST-a.xml", text("<testsuite tests='9'>" + xml + "</testsuite>")))
                .containsExactly(entry(new TestId(SOURCE, "Empty.sums"), outcome));
    }

    @Test
    void casesOfOneNameInOtherSuitesStayApartAndAClassCanFailAsAWhole() throws IOException {
        String xml = """
                <testsuites>
                  <testsuite name='one'><testcase classname='test' name='same'/></testsuite>
                  <testsuite name='two'><testcase classname='test' name='same'><failure/></testcase></testsuite>
                  <testcase classname='a.CartTest' name=''><error/></testcase>
                </testsuites>""";

        assertThat(read("shop/report.xml", text(xml)))
                .containsExactly(
                        entry(new TestId("shop/test", "one > same"), TestOutcome.PASSED),
                        entry(new TestId("shop/test", "two > same"), TestOutcome.FAILED),
                        entry(new TestId(SOURCE, ""), TestOutcome.ERROR));
    }

    @ParameterizedTest
    @CsvSource({
        "TEST-a.xml, qa/a/Sums.java, true",
        "TEST-a.xml, src/main/java/a/Sums.java, false",
        "lint.xml, a/Sums.java, false"
    })
    void aBuildsReportTellsWhichFilesHoldTests(String name, String source, boolean holdsTests) throws IOException {
        TestReport.Builder report = new TestReport.Builder();

        new XmlReports(List.of(source), report)
                .add("target/" + name, text("<testsuite><testcase classname='a.Sums' name='adds'/></testsuite>"));

        assertThat(report.build().testFiles().contains(source)).isEqualTo(holdsTests);
    }

    @Test
    void aDtdIsRefused(@TempDir Path folder) throws IOException {
        Path secret = Files.writeString(folder.resolve("secret"), "<testcase name='leak'/>");
        String xml = "<!DOCTYPE t [<!ENTITY e SYSTEM '" + secret.toUri() + "'>]><testsuite>&e;</testsuite>";

        assertThatThrownBy(() -> read("r.xml", text(xml))).hasMessage("has a DTD");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            <testsuite name="    | aaaaaaaaaaaaaaaaaaaa | has an entry longer than 16 MiB
            <testsuite><!--      | aaaaaaaaaaaaaaaaaaaa | has an entry longer than 16 MiB
            <testsuite>          | <testsuite>          | is nested too deeply
            <testsuite>          | <a#/>                | too many kinds of element
            <testsuite>          | <testcase name="#"/> | has more than 500,000 tests
            """)
    void anEndlessReportIsRefused(String start, String repeated, String problem) {
        InputStream report = endless(i -> i == 0 ? start : repeated.replace("#", Long.toString(i)));

        assertThatThrownBy(() -> read("r.xml", report)).hasMessageContaining(problem);
    }

    @Test
    void aTestsLongOutputIsPassedOver() throws IOException {
        String output = "<system-out><![CDATA[" + "a".repeat(20 << 20) + "]]></system-out>";

        assertThat(read("r.xml", text("<testsuite><testcase name='a'>" + output + "</testcase></testsuite>")))
                .containsValue(TestOutcome.PASSED);
    }

    @Test
    void anEndlessLineOfEventsIsRefused() {
        assertThatThrownBy(() -> TestEventLog.read(endless(i -> "a".repeat(4096)), new TestReport.Builder()))
                .hasMessage("has an entry longer than 16 MiB");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            planned,                         NOT_REACHED
            planned running,                 UNFINISHED
            running failed planned passed,   PASSED
            passed failed,                   FAILED
            failed running skipped,          FAILED
            passed running,                  UNFINISHED
            planned running skipped,         SKIPPED
            """)
    void eventsGiveAnOutcome(String events, TestOutcome outcome) {
        assertThat(Reports.of(events.replace(" ", "|f|t;") + "|f|t").outcomes())
                .containsExactly(entry(new TestId("f", "t"), outcome));
    }

    private static Map<TestId, TestOutcome> read(String path, InputStream xml) throws IOException {
        TestReport.Builder report = new TestReport.Builder();
        new XmlReports(List.of("other/src/test/java/a/CartTest.java", SOURCE), report).add(path, xml);
        return report.build().outcomes();
    }

    private static InputStream text(String text) {
        return new ByteArrayInputStream(text.getBytes(UTF_8));
    }

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing newer.
    private static InputStream endless(LongFunction<String> pieces) {
        return new SequenceInputStream(new Enumeration<InputStream>() {
            private long count;

            @Override
            public boolean hasMoreElements() {
                return true;
            }

            @Override
            public InputStream nextElement() {
                return text(pieces.apply(count++));
            }
        });
    }
}
