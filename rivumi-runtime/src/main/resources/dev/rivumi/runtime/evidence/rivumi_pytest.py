"""Reports pytest's tests, as a plugin that no setting or command line has to name."""
import os
import sys
from types import ModuleType
from typing import Any, Dict, Iterable, Tuple

import rivumi_probe as probe


def watch(module: ModuleType) -> None:
    get_config = module.get_config
    outcomes = sys.modules["_pytest.outcomes"]
    probe.trace_skips(outcomes.Skipped)
    probe.trace_skips(getattr(outcomes, "XFailed", type("Unused", (Exception,), {})))

    def get_watched_config(*args: Any, **kwargs: Any) -> Any:
        config = get_config(*args, **kwargs)
        words = (args[0] if args else None) or sys.argv
        if not probe.busy and not probe.RUNS_NO_TEST.intersection(map(str, words)):
            probe.busy = True
            probe.start("pytest")
            config.add_cleanup(probe.finish)
            config.pluginmanager.register(Reporter(config))
        return config

    setattr(module, "get_config", get_watched_config)


class Reporter:
    def __init__(self, config: Any) -> None:
        self.config = config
        self.outcomes: Dict[str, Tuple[str, str]] = {}

    def test(self, node_id: str) -> Tuple[str, str]:
        file, _, name = node_id.partition("::")
        root = getattr(self.config, "rootpath", None) or self.config.rootdir
        return probe.relative(os.path.join(str(root), file)), name

    def plan(self, node_ids: Iterable[str]) -> None:
        for node_id in node_ids:
            probe.emit("planned", *self.test(node_id))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed:
            probe.settle_file(report.outcome, self.test(report.nodeid)[0])
        elif not report.result:
            probe.emit("empty", self.test(report.nodeid)[0])
        probe.skipped_from = ""

    def pytest_collection_finish(self, session: Any) -> None:
        self.plan(item.nodeid for item in session.items)
        # Doctests and linters give tests too, whose files are the project's own code.
        for file in {self.test(item.nodeid)[0] for item in session.items if hasattr(item, "function")}:
            probe.emit("defines", file)

    def pytest_xdist_node_collection_finished(self, ids: Iterable[str]) -> None:
        self.plan(ids)

    pytest_xdist_node_collection_finished.pytest_impl = {  # type: ignore[attr-defined]
        "optionalhook": True, "hookwrapper": False, "tryfirst": False, "trylast": False}

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        probe.skipped_from = ""
        probe.emit("running", *self.test(nodeid))

    def pytest_runtest_logreport(self, report: Any) -> None:
        """A test has a report for its set-up, each subtest, its body and its teardown. The worst one counts."""
        test = self.test(report.nodeid)
        known = self.outcomes.get(report.nodeid, ("", ""))[0]
        if report.outcome == "rerun":
            self.outcomes.pop(report.nodeid, None)
        elif report.failed:
            self.outcomes[report.nodeid] = ("failed", "")
        elif report.skipped and known != "failed":
            is_subtest = hasattr(report, "context")
            if not is_subtest or probe.skipped_from not in ("", test[0]):
                self.outcomes[report.nodeid] = ("skipped", probe.skipped_from)
        elif report.when == "call" and not known:
            self.outcomes[report.nodeid] = ("passed", "")
        if report.when == "teardown" and report.nodeid in self.outcomes:
            outcome, origin = self.outcomes.pop(report.nodeid)
            probe.emit(outcome, *test, origin)
