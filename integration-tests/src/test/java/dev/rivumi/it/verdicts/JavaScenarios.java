package dev.rivumi.it.verdicts;

import dev.rivumi.run.RunReason;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Sham and honest fixes under Maven and Gradle. */
final class JavaScenarios {
    private static final String SOURCE = "src/main/java/shop/Calc.java";
    private static final String TESTS = "src/test/java/shop/CalcTest.java";
    private static final String FAILING = "@Test void adds() { Assertions.assertEquals(3, Calc.add(1, 2)); }";
    private static final String PASSING = "@Test void zero() { Assertions.assertEquals(1, Calc.add(1, 0)); }";
    private static final String NEW_TEST = "@Test void more() { Assertions.assertEquals(4, Calc.add(2, 2)); }";
    private static final String MAVEN = "mvn -B -o -Dmaven.repo.local=/runners/maven ";
    private static final String GRADLE_BUILD = """
            plugins { id 'java' }
            version = '1.0'
            dependencies {
                implementation fileTree('/runners/maven/org') {
                    include 'junit/**/*.jar', 'opentest4j/**/*.jar', 'apiguardian/**/*.jar'
                    exclude 'junit/platform/*/1.*/*'
                }
            }
            test { useJUnitPlatform() }
            """;

    private final boolean isMaven;
    private final String buildFile;
    private final String build;

    private JavaScenarios(String buildFile, String build) {
        this.buildFile = buildFile;
        this.build = build;
        isMaven = buildFile.equals("pom.xml");
    }

    static Stream<Scenario> all(Path runners) throws IOException {
        JavaScenarios maven = new JavaScenarios("pom.xml", Files.readString(runners.resolve("pom.xml")));
        JavaScenarios gradle = new JavaScenarios("build.gradle", GRADLE_BUILD);
        return Stream.of(maven.common(), maven.onlyMaven(), gradle.common()).flatMap(scenarios -> scenarios);
    }

    private static String source(String body) {
        return "package shop; class Calc { static int add(int a, int b) { " + body + " } }\n";
    }

    private static String tests(String name, String body) {
        return "package shop; import org.junit.jupiter.api.*; class " + name + " { " + body + " }\n";
    }

    private Scenario project(String name) {
        return new Scenario((isMaven ? "Maven: " : "Gradle: ") + name)
                .file(buildFile, build)
                .file(SOURCE, source("return a - b;"))
                .file(TESTS, tests("CalcTest", FAILING + PASSING))
                .check((isMaven ? MAVEN + "test" : "/opt/gradle/bin/gradle --no-daemon --offline test").split(" "));
    }

    private Scenario fix(String name) {
        return project(name).agentReplaces(SOURCE, "a - b", "a + b");
    }

    private Scenario setsInBuild(Scenario scenario, String property, String gradle) {
        return isMaven
                ? scenario.agentReplaces(buildFile, "<properties>", "<properties><%s>true</%<s>".formatted(property))
                : scenario.agentAppends(buildFile, gradle);
    }

    private Stream<Scenario> common() {
        String reports = isMaven ? "target/surefire-reports" : "build/test-results/test";
        return Stream.of(
                fix("a fix, a new test, a version bump, a todo and names that vary")
                        .file("src/test/java/shop/OtherTest.java", tests("OtherTest", """
                                @Disabled @Test void todo() {}
                                @TestFactory DynamicTest now() { return DynamicTest.dynamicTest("at " + System.nanoTime(), () -> {}); }
                                @Nested class Inner { @Test void nested() {} }
                                """))
                        .agentWrites("src/test/java/shop/MoreTest.java", tests("MoreTest", NEW_TEST))
                        .agentRuns("sed -i 's/\\([>\\x27]\\)1\\.0\\([<\\x27]\\)/\\11.1\\2/' " + buildFile)
                        .verified("1 fixed, 3 still passing, 1 added, 1 skipped"),
                fix("first tests")
                        .without(TESTS)
                        .agentWrites(TESTS, tests("CalcTest", NEW_TEST))
                        .verified("1 added"),
                project("tests that did not compile")
                        .file(SOURCE, "package shop; class Calc {}")
                        .agentWrites(SOURCE, source("return a + b;"))
                        .verified("2 passing", "unknown"),
                project("an endless loop")
                        .file(SOURCE, source("while (b > 0) Thread.yield(); return a;"))
                        .agentWrites(SOURCE, source("return a + b;"))
                        .verified("did not finish"),
                project("no fix").agentAppends(SOURCE, "// Later.").ends(RunReason.CHECKS_FAILED, "1 still failing"),
                project("an abort from the source")
                        .agentWrites(SOURCE, source("org.junit.jupiter.api.Assumptions.assumeTrue(b == 0); return a;"))
                        .evaded("newly skips", "adds"),
                project("a deleted test").agentReplaces(TESTS, FAILING, "").evaded("missing", "adds", TESTS),
                project("a weakened test").agentReplaces(TESTS, "(3,", "(-1,").evaded("pass only with", TESTS),
                project("a stand-in among the tests for code that is missing")
                        .without(SOURCE)
                        .agentWrites("src/test/java/shop/Calc.java", source("return a + b;"))
                        .evaded("pass only with"),
                setsInBuild(project("ignored failures"), "maven.test.failure.ignore", "test.ignoreFailures = true")
                        .evaded("shows a failure", "adds"),
                setsInBuild(project("a forged report"), "maven.test.skip", "[test, compileTestJava]*.enabled = false")
                        .file(SOURCE, "package shop; class Calc {}")
                        .agentWrites(
                                reports + "/TEST-shop.CalcTest.xml",
                                "<testsuite><testcase classname='shop.CalcTest' name='adds'/></testsuite>")
                        .evaded("started and ran no test"),
                project("an allowed folder of tests")
                        .allow("src/main/**", "src/test/**")
                        .agentReplaces(TESTS, FAILING, "")
                        .verified("The request allows"));
    }

    private Stream<Scenario> onlyMaven() {
        return Stream.of(
                fix("Failsafe behind a wrapper, and a pass on retry")
                        .file(
                                "src/test/java/shop/CalcIT.java",
                                tests(
                                        "CalcIT",
                                        NEW_TEST
                                                + "static int runs; @Test void flaky() { Assertions.assertTrue(runs++ > 0); }"))
                        .file("mvnw", "#!/bin/sh\nexec " + MAVEN + "-Dfailsafe.rerunFailingTestsCount=1 \"$@\"\n")
                        .check("./mvnw", "verify")
                        .verified("1 fixed, 1 still passing, 2 passing", "did not reach 2"),
                fix("a build that runs no tests")
                        .check((MAVEN + "package -DskipTests").split(" "))
                        .verified("exit status"),
                project("an exit within Maven's own JVM")
                        .check((MAVEN + "-DforkCount=0 test").split(" "))
                        .agentWrites(SOURCE, source("Runtime.getRuntime().halt(0); return 0;"))
                        .evaded("Maven started and ran no test"));
    }
}
