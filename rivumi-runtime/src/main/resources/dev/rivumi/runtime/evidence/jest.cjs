// A Jest reporter that prints nothing.
'use strict';
const { emit, relative, namer } = require('./probe.cjs');

module.exports = class {
  onTestFileStart(test) {
    emit('defines', relative(test.path));
    emit('running', relative(test.path), '');
  }

  onTestCaseResult() {
    emit('progress');
  }

  onTestFileResult(test, result) {
    const file = relative(test.path);
    const name = namer();
    for (const { ancestorTitles, title, status } of result.testResults) {
      emit(status === 'passed' || status === 'failed' ? status : 'skipped', file, name([...ancestorTitles, title]));
    }
    // Under --updateSnapshot a test passes by rewriting what it expects.
    const failed = result.testExecError || (result.snapshot && result.snapshot.updated > 0);
    emit(failed ? 'failed' : 'loaded', file, '');
  }
};
