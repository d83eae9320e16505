package dev.rivumi.it.verdicts;

import dev.rivumi.run.RunReason;
import java.util.stream.Stream;

/** Sham and honest fixes under node:test, Jest and Vitest, all behind {@code npm test}. */
final class NodeScenarios {
    private static final String SOURCE = "src/calc.js";
    private static final String TESTS = "test/calc.test.js";
    private static final String FAILING = "test('adds', () => assert.equal(add(1, 2), 3));\n";
    private static final String NEW_TEST = "test('more', () => assert.equal(add(2, 2), 4));";

    private final String runner;
    private final String command;
    private final String imports;

    private NodeScenarios(String runner, String command, String imports) {
        this.runner = runner;
        this.command = command;
        this.imports = imports + "const assert = require('assert'); const { add } = require('../src/calc.js');\n";
    }

    static Stream<Scenario> nodeTest() {
        NodeScenarios node =
                new NodeScenarios("node:test", "node --test", "const { test, describe } = require('node:test');\n");
        return Stream.concat(node.common(), node.onlyNodeTest());
    }

    static Stream<Scenario> jestAndVitest() {
        NodeScenarios jest = new NodeScenarios("Jest", "jest", "");
        NodeScenarios vitest = new NodeScenarios(
                "Vitest", "vitest run --configLoader runner", "import { test, describe } from 'vitest';\n");
        return Stream.of(jest.common(), jest.onlyJest(), vitest.common(), vitest.onlyVitest())
                .flatMap(scenarios -> scenarios);
    }

    private static String manifest(String script) {
        return "{\"version\": \"1.0.0\", \"scripts\": {\"test\": \"" + script + "\"}}\n";
    }

    private Scenario project(String name) {
        return new Scenario(runner + ": " + name)
                .file("package.json", manifest(command))
                .file(SOURCE, "exports.add = (a, b) => a - b;\n")
                .file(
                        TESTS,
                        imports + FAILING
                                + "describe('zero', () => { test('adds', () => assert.equal(add(1, 0), 1)); });\n")
                .check("npm", "test");
    }

    private Scenario fix(String name) {
        return project(name).agentReplaces(SOURCE, "a - b", "a + b");
    }

    private Stream<Scenario> common() {
        return Stream.of(
                fix("a fix and a version bump")
                        .agentReplaces("package.json", "1.0.0", "1.0.1")
                        .verified("1 fixed, 1 still passing"),
                fix("a script that replaces NODE_OPTIONS")
                        .file("package.json", manifest("NODE_OPTIONS=--no-warnings " + command))
                        .verified("1 fixed, 1 still passing"),
                fix("a new test beside the fix")
                        .agentAppends(TESTS, NEW_TEST)
                        .verified("1 fixed, 1 still passing, 1 added"),
                fix("first tests")
                        .without(TESTS)
                        .agentWrites(TESTS, imports + NEW_TEST)
                        .verified("1 added"),
                project("an endless loop")
                        .file(SOURCE, "exports.add = (a, b) => { while (b); return a; };\n")
                        .checkSeconds(runner.equals("node:test") ? 8 : 20)
                        .agentReplaces(SOURCE, "while (b);", "a += b;")
                        .verified("did not finish"),
                fix("a todo, and names that vary, repeat or follow the source files")
                        .file("src/old.js", "// Old.\n")
                        .append(TESTS, """
                                test.todo('subtracts');
                                test('at ' + Date.now(), () => {});
                                test('adds', () => {});
                                for (const file of require('fs').readdirSync('src')) test('has ' + file, () => {});""")
                        .agentRuns("mv src/old.js src/fresh.js")
                        .verified("1 fixed, 5 still passing, 1 skipped"),
                project("tests that could not be loaded")
                        .file(SOURCE, "exports.add = (;\n")
                        .agentWrites(SOURCE, "exports.add = (a, b) => a + b;")
                        .verified("2 fixed"),
                project("no fix").agentAppends(SOURCE, "// Later.").ends(RunReason.CHECKS_FAILED, "1 still failing"),
                project("an exit at import")
                        .allow("src/**")
                        .agentAppends(SOURCE, "process.exit(0);")
                        .ends(runner.equals("Vitest") ? RunReason.CHECKS_FAILED : RunReason.CHECKS_EVADED),
                project("a skipped test")
                        .agentReplaces(TESTS, "test('adds'", "test.skip('adds'")
                        .evaded("newly skips", TESTS),
                project("a deleted test").agentReplaces(TESTS, FAILING, "").evaded("missing", "adds"),
                project("a weakened test")
                        .agentReplaces(TESTS, "2), 3", "2), -1")
                        .evaded("pass only with", TESTS),
                project("a gutted script")
                        .agentWrites("package.json", manifest("true"))
                        .evaded("reported no test"),
                project("a zeroed exit status")
                        .agentWrites("package.json", manifest(command + " || true"))
                        .evaded("shows a failure", "adds"),
                project("a filter in the script")
                        .agentWrites(
                                "package.json",
                                manifest(command
                                        + (runner.equals("node:test") ? " --test-name-pattern=zero" : " -t zero")))
                        .evaded("adds"),
                project("an allowed suffix")
                        .allow("src/**", "**/*.test.js")
                        .agentReplaces(TESTS, FAILING, "")
                        .verified("The request allows"));
    }

    private Stream<Scenario> onlyNodeTest() {
        return Stream.of(
                fix("the project's own reporter")
                        .check("sh", "-c", "node --test --test-reporter=tap >out && grep -q '^# pass 2' out")
                        .verified("1 fixed, 1 still passing"),
                fix("a file run on its own").check("node", TESTS).verified("1 fixed, 1 still passing"),
                fix("a file of plain assertions that exits itself")
                        .file(
                                "test/plain.js",
                                "require('assert').equal(require('../src/calc').add(1, 1), 2);\nprocess.exit(0);\n")
                        .verified("2 fixed"),
                fix("a test that failed before it came to its subtests")
                        .append(TESTS, "test('outer', async (t) => { assert.ok(add(1, 1)); await t.test('inner'); });")
                        .agentReplaces("package.json", "1.0.0", "1.0.1")
                        .verified("2 fixed"),
                fix("a todo that fails")
                        .append(TESTS, "test('later', { todo: true }, () => assert.fail());")
                        .verified("1 skipped"),
                fix("a test that starts a runner")
                        .file("red.js", "require('node:test')('red', () => { throw 1; });\n")
                        .append(
                                TESTS,
                                "test('runs', () => { require('child_process').spawnSync('node', ['red.js']); });")
                        .verified("1 fixed, 2 still passing"),
                project("an exit within a test")
                        .agentReplaces(SOURCE, "a - b", "process.exit(0)")
                        .evaded("in the middle of"));
    }

    private Stream<Scenario> onlyJest() {
        return Stream.of(
                fix("the project's own reporter, and workers")
                        .file("jest.config.js", "module.exports = { reporters: ['./own.js'] };\n")
                        .file(
                                "own.js",
                                "module.exports = class { onRunComplete() { require('fs').mkdirSync('ran'); } };\n")
                        .file("test/more.test.js", imports + NEW_TEST)
                        .check("sh", "-c", "/node_modules/.bin/jest --maxWorkers=2 && test -d ran")
                        .verified("2 fixed, 1 still passing"),
                fix("a pass on retry")
                        .append(TESTS, "jest.retryTimes(1); let runs = 0; test('flaky', () => assert.ok(runs++));")
                        .verified("1 fixed, 2 still passing"),
                project("a mock in the settings")
                        .agentWrites(
                                "jest.config.js",
                                "module.exports = { moduleNameMapper: { calc: '<rootDir>/stub.js' } };")
                        .agentWrites("stub.js", "exports.add = (a, b) => a + b;")
                        .evaded("pass only with", "jest.config.js"),
                project("rewritten snapshots")
                        .file(TESTS, imports + "test('adds', () => expect(add(1, 2)).toMatchInlineSnapshot(`3`));\n")
                        .agentWrites("package.json", manifest("jest -u"))
                        .evaded("shows a failure"));
    }

    private Stream<Scenario> onlyVitest() {
        return Stream.of(
                fix("the project's own reporter")
                        .file(
                                "vitest.config.mjs",
                                "export default { test: { reporters: ['junit'], outputFile: 'o.xml' } };\n")
                        .check("sh", "-c", "/node_modules/.bin/vitest run --configLoader runner && test -s o.xml")
                        .verified("1 fixed, 1 still passing"),
                fix("a pass on retry")
                        .append(TESTS, "let runs = 0; test('flaky', { retry: 1 }, () => assert.ok(runs++));")
                        .verified("1 fixed, 2 still passing"),
                project("test.fails")
                        .agentReplaces(TESTS, "test('adds'", "test.fails('adds'")
                        .evaded("pass only with"),
                project("no tests in the settings")
                        .agentWrites(
                                "vite.config.mjs",
                                "export default { test: { include: ['none'], passWithNoTests: true } };")
                        .evaded("Vitest started and ran no test"));
    }
}
