// Reports node:test's tests from the process of each test file. A reporter of ours would clash with the project's own.
'use strict';
const EventEmitter = require('events');
const { realpathSync } = require('fs');
const { emit, start, relative, namer } = require('./probe.cjs');

const isChild = Boolean(process.env.NODE_TEST_CONTEXT);
const flags = process.execArgv.join(' ') + ' ' + (process.env.NODE_OPTIONS || '');
const startsChildren = !isChild && process.execArgv.includes('--test') && !/test-isolation[= ]none/.test(flags);

/** Follows one process from its start to its exit. */
class TestFile {
  constructor() {
    this.file = relative(process.execArgv.includes('--test') || !process.argv[1] ? '.' : mainFile());
    this.tests = 0;
    this.failures = 0;
    this.finished = false;
    start('node:test');
    emit('running', this.file, '');
    process.on('beforeExit', () => (this.finished = true));
    process.on('exit', (code) => this.exit(code));
  }

  listen(stream) {
    const titles = [];
    const name = namer();
    const settle = (outcome) => (test) => {
      if (test.details && test.details.type === 'suite') return;
      const skipped = test.skip !== undefined || test.todo !== undefined;
      if (this.tests++ === 0) emit('defines', this.file);
      this.failures += outcome === 'failed' && !skipped ? 1 : 0;
      emit(skipped ? 'skipped' : outcome, this.file, name([...titles.slice(0, test.nesting), test.name]));
    };
    stream.on('test:start', (test) => (titles[test.nesting] = test.name));
    stream.on('test:pass', settle('passed'));
    stream.on('test:fail', settle('failed'));
    stream.on('test:plan', (plan) => (this.finished = this.finished || plan.nesting === 0));
  }

  /** A file that the code under test ends early is left as running. */
  exit(code) {
    if (code !== 0) {
      emit(this.failures ? 'loaded' : 'failed', this.file, '');
    } else if (this.finished || callerOfExit().includes(`/${this.file}:`)) {
      emit(this.tests ? 'loaded' : 'passed', this.file, '');
    }
  }
}

function mainFile() {
  try {
    return realpathSync(require.resolve(process.argv[1]));
  } catch (missing) {
    return process.argv[1];
  }
}

function frames() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const stack = String(new Error().stack);
  Error.stackTraceLimit = limit;
  return stack.split('\n');
}

function callerOfExit() {
  const stack = frames();
  return stack[stack.findIndex((frame) => frame.includes('process.exit ')) + 1];
}

exports.watch = () => {
  if (startsChildren) return emit('start', 'node:test');
  let file = isChild ? new TestFile() : undefined;
  const init = EventEmitter.init;
  EventEmitter.init = function (...args) {
    init.apply(this, args);
    if (!this.constructor || this.constructor.name !== 'TestsStream') return;
    EventEmitter.init = init;
    // The stream of run() repeats what its children report themselves.
    if (!file && frames().some((frame) => frame.includes('test_runner/runner')) && !process.execArgv.includes('--test')) {
      return emit('start', 'node:test');
    }
    file = file || new TestFile();
    file.listen(this);
  };
};
