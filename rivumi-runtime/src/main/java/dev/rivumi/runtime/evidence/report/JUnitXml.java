package dev.rivumi.runtime.evidence.report;

import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.MissingResourceException;
import java.util.Objects;
import java.util.Set;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Streams the test cases out of a JUnit XML report of any dialect. The counts in its header are ignored. */
public final class JUnitXml {
    private static final int MAX_DEPTH = 100;

    /** The parser keeps every name that it has met. */
    private static final int MAX_DISTINCT_NAMES = 1_000;

    /** One {@code testcase} element. What it does not state is empty. */
    public record Case(List<String> suites, String className, String name, String file, TestOutcome outcome) {}

    /** Takes each case. */
    @FunctionalInterface
    public interface Consumer {
        void accept(Case found) throws UnreadableReportException;
    }

    private final RenewableLimitStream input;
    private final XMLStreamReader xml;
    private final Set<String> names = new HashSet<>();
    private int depth;

    private JUnitXml(RenewableLimitStream input) throws XMLStreamException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
        factory.setProperty("jdk.xml.cdataChunkSize", 8192);
        this.input = input;
        xml = factory.createXMLStreamReader(input);
    }

    /** Hands over each case that has a name or a class. Cases that come before a fault are handed over too. */
    public static void read(InputStream report, Consumer consumer) throws UnreadableReportException {
        RenewableLimitStream input = new RenewableLimitStream(report);
        try {
            new JUnitXml(input).readRoot(consumer);
        } catch (XMLStreamException | MissingResourceException e) {
            // The JDK lacks the text of some of its own errors. The others quote the report.
            throw input.isSpent()
                    ? RenewableLimitStream.spent()
                    : new UnreadableReportException("is not well-formed XML");
        }
    }

    private void readRoot(Consumer consumer) throws XMLStreamException, UnreadableReportException {
        if (!nextChild(0) || !(is("testsuites") || is("testsuite"))) {
            throw new UnreadableReportException("is not JUnit XML");
        }
        readSuite(List.of(), consumer);
    }

    private void readSuite(List<String> parents, Consumer consumer)
            throws XMLStreamException, UnreadableReportException {
        List<String> suites = new ArrayList<>(parents);
        if (is("testsuite") && !attribute("name").isEmpty()) {
            suites.add(attribute("name"));
        }
        for (int level = depth; nextChild(level); ) {
            if (is("testsuite") || is("testsuites")) {
                readSuite(suites, consumer);
            } else if (is("testcase")) {
                Case found =
                        new Case(suites, attribute("classname"), attribute("name"), attribute("file"), readOutcome());
                if (!found.name().isEmpty() || !found.className().isEmpty()) {
                    consumer.accept(found);
                }
            }
        }
    }

    /** Surefire's {@code flakyFailure} and {@code flakyError} mean that a retry passed. */
    private TestOutcome readOutcome() throws XMLStreamException, UnreadableReportException {
        TestOutcome outcome = Set.of("notrun", "disabled", "skipped").contains(attribute("status"))
                ? TestOutcome.SKIPPED
                : TestOutcome.PASSED;
        boolean todo = false;
        for (int level = depth; nextChild(level); ) {
            todo |= is("skipped") && attribute("type").equals("todo");
            outcome = outcome.orWorse(
                    switch (xml.getLocalName()) {
                        case "skipped" -> TestOutcome.SKIPPED;
                        case "failure" -> TestOutcome.FAILED;
                        case "error" -> TestOutcome.ERROR;
                        default -> TestOutcome.PASSED;
                    });
        }
        return todo ? TestOutcome.SKIPPED : outcome;
    }

    /** Moves to the next child of the open element at this level, or else past that element's end. */
    private boolean nextChild(int level) throws XMLStreamException, UnreadableReportException {
        while (xml.hasNext()) {
            input.renew();
            int event = xml.next();
            if (event == XMLStreamConstants.DTD) {
                throw new UnreadableReportException("has a DTD");
            } else if (event == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                names.add(xml.getPITarget());
            } else if (event == XMLStreamConstants.START_ELEMENT) {
                depth++;
                names.add(xml.getLocalName());
                for (int i = 0; i < xml.getAttributeCount(); i++) {
                    names.add(xml.getAttributeName(i).getPrefix() + xml.getAttributeLocalName(i));
                }
            } else if (event == XMLStreamConstants.END_ELEMENT && --depth < level) {
                return false;
            }
            if (depth > MAX_DEPTH || names.size() > MAX_DISTINCT_NAMES) {
                throw new UnreadableReportException("is nested too deeply, or has too many kinds of element");
            }
            if (event == XMLStreamConstants.START_ELEMENT && depth == level + 1) {
                return true;
            }
        }
        return false;
    }

    private boolean is(String element) {
        return xml.getLocalName().equals(element);
    }

    private String attribute(String name) {
        return TestId.bounded("", Objects.requireNonNullElse(xml.getAttributeValue(null, name), ""))
                .name();
    }
}
