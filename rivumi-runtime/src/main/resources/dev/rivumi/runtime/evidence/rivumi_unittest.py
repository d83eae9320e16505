"""Reports unittest's tests, by watching the result object of the outermost suite."""
import os
import sys
from types import ModuleType
from typing import Any, Callable, Iterator, List, Optional, Tuple

import rivumi_probe as probe

Test = Tuple[str, str]


def watch(unittest: ModuleType) -> None:
    run, run_main = unittest.TestSuite.run, unittest.TestProgram.runTests
    load = unittest.TestLoader.loadTestsFromModule
    probe.trace_skips(unittest.SkipTest)

    def run_watched(suite: Any, result: Any, *args: Any, **kwargs: Any) -> Any:
        if probe.busy:
            return run(suite, result, *args, **kwargs)
        probe.busy = True
        probe.start("unittest")
        reporter = Reporter(list(cases_of(suite)), result)
        try:
            return run(suite, result, *args, **kwargs)
        finally:
            reporter.detach()
            probe.finish()

    def run_main_watched(program: Any) -> Any:
        # A lone test case, which no suite holds, would otherwise go unseen.
        if not isinstance(program.test, unittest.TestSuite):
            program.test = unittest.TestSuite([program.test])
        return run_main(program)

    def load_watched(loader: Any, module: ModuleType, *args: Any, **kwargs: Any) -> Any:
        suite = load(loader, module, *args, **kwargs)
        if isinstance(suite, unittest.TestSuite) and not any(True for _ in cases_of(suite)):
            probe.emit("empty", file_of(getattr(module, "__name__", "")))
        return suite

    unittest.TestLoader.loadTestsFromModule = load_watched
    unittest.TestSuite.run = run_watched
    unittest.TestProgram.runTests = run_main_watched


def cases_of(suite: Any) -> Iterator[Any]:
    for member in suite:
        if hasattr(member, "__iter__"):
            yield from cases_of(member)
        elif hasattr(member, "id"):
            yield member


def file_of(module: str) -> str:
    loaded = getattr(sys.modules.get(module), "__file__", None)
    return probe.relative(loaded) if loaded else module


def file_not_loaded(module: str) -> str:
    """Where a module was asked for by name, unittest keeps only the last part of that name."""
    asked_for = [word.replace("/", ".").split(".") for word in sys.argv[1:]]
    names = [parts[:parts.index(module) + 1] for parts in asked_for if module in parts] or [module.split(".")]
    stems = [os.path.join(folder, *parts) for parts in names for folder in sys.path]
    return next((probe.relative(path) for stem in stems for path in (stem + ".py", stem) if os.path.exists(path)), "")


def identify(case: Any) -> Test:
    module = type(case).__module__
    if module == "unittest.loader":  # It stands in for a module that failed to load, or skipped itself.
        return file_not_loaded(case._testMethodName), ""
    if module == "doctest":
        return probe.relative(case._dt_test.filename or ""), case.id()
    name = case.id()
    return file_of(module), name[len(module) + 1:] if name.startswith(module + ".") else name


class Reporter:
    HOOKS = ("startTest", "stopTest", "addError", "addFailure", "addUnexpectedSuccess", "addSubTest", "addSkip",
             "addExpectedFailure", "addSuccess")

    def __init__(self, cases: List[Any], result: Any) -> None:
        self.result = result
        self.tests = {case.id(): identify(case) for case in cases}
        self.waiting = dict(self.tests)
        self.current: Optional[Any] = None
        self.outcome = ""
        for test in self.tests.values():
            if test[1]:
                probe.emit("planned", *test)
        for module in {type(case).__module__ for case in cases} - {"doctest", "unittest.loader", "unittest.case"}:
            probe.emit("defines", file_of(module))
        self.hooks = [hook for hook in self.HOOKS if hasattr(result, hook)]
        for hook in self.hooks:
            setattr(result, hook, self.watched(getattr(self, hook), getattr(result, hook)))

    @staticmethod
    def watched(own: Callable[..., None], original: Callable[..., Any]) -> Callable[..., Any]:
        def call(case: Any, *args: Any, **kwargs: Any) -> Any:
            own(case, *args, *kwargs.values())
            return original(case, *args, **kwargs)

        return call

    def detach(self) -> None:
        for hook in self.hooks:
            vars(self.result).pop(hook, None)

    def test(self, case: Any) -> Test:
        return self.tests.get(case.id()) or identify(case)

    def startTest(self, case: Any) -> None:
        self.current, self.outcome, probe.skipped_from = case, "", ""
        self.waiting.pop(case.id(), None)
        if self.test(case)[1]:
            probe.emit("running", *self.test(case))

    def stopTest(self, case: Any) -> None:
        file, name = self.test(case)
        if self.current is not None and self.outcome and name:
            probe.emit(self.outcome, file, name, probe.skipped_from)
        elif self.current is not None and self.outcome:
            probe.settle_file(self.outcome, file)
        self.current = None

    def addSuccess(self, case: Any) -> None:
        self.outcome = self.outcome or "passed"

    def addError(self, case: Any, error: Any = None) -> None:
        self.settle(case, "failed")

    addFailure = addUnexpectedSuccess = addError

    def addSubTest(self, case: Any, subtest: Any, error: Any) -> None:
        if error is not None:
            self.settle(case, "failed")

    def addSkip(self, case: Any, reason: Any = None) -> None:
        is_subtest = self.current is not None and case is not self.current
        if is_subtest and probe.skipped_from in ("", self.test(self.current)[0]):
            self.addSuccess(case)
        else:
            self.settle(case, "skipped")

    addExpectedFailure = addSkip

    def settle(self, case: Any, outcome: str) -> None:
        if self.current is not None:
            self.outcome = "failed" if self.outcome == "failed" else outcome
            return
        # Outside a test it is a fixture, such as "setUpClass (module.Class)", which decides for the tests that need it.
        owner = case.id().partition(" (")[2].rstrip(")") or case.id()
        within = [key for key in self.tests if (key + ".").startswith(owner + ".")]
        for key in [key for key in within if key in self.waiting] or within:
            self.waiting.pop(key, None)
            probe.emit(outcome, *self.tests[key], probe.skipped_from)
        if not within:
            probe.emit(outcome, owner, "")
