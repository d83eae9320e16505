// Reports Vitest's tests. Naming a reporter on its command line would replace the project's own.
'use strict';
const Module = require('module');
const { emit, relative, namer } = require('./probe.cjs');

const OUTCOMES = { pass: 'passed', fail: 'failed', skip: 'skipped', todo: 'skipped', run: 'running' };

/** Adds our reporter to the list from which Vitest makes its own. It also runs in the loader's thread, as text. */
function withReporter(url, loaded) {
  if (!url.includes('/vitest/dist/') || !loaded.source) return loaded;
  const text = typeof loaded.source === 'string' ? loaded.source : Buffer.from(loaded.source).toString();
  const added = "$& $1 = [...$1, globalThis[Symbol.for('rivumi.vitest')]];";
  return { ...loaded, source: text.replace(/function createReporters\((\w+),[^)]*\) \{/, added) };
}

class Reporter {
  onInit(vitest) {
    this.vitest = vitest;
    this.reported = new Map();
  }

  onTaskUpdate(packs) {
    const tasks = packs.map(([id]) => this.vitest.state.idMap.get(id)).filter(Boolean);
    new Set(tasks.map((task) => task.file || task)).forEach((file) => this.report(file));
  }

  onFinished() {
    this.vitest.state.getFiles().forEach((file) => this.report(file));
  }

  onTestRunEnd() {
    this.onFinished();
  }

  report(file) {
    const path = relative(file.filepath);
    const name = namer();
    let failures = 0;
    const visit = (task, titles) => {
      const outcome = OUTCOMES[task.result ? task.result.state : task.mode === 'run' ? '' : task.mode] || 'planned';
      if (task.tasks) {
        task.tasks.forEach((child) => visit(child, [...titles, child.name]));
      } else {
        failures += outcome === 'failed' ? 1 : 0;
        this.emitOnce(task.id, outcome, path, name(titles));
      }
    };
    visit(file, file.projectName ? [file.projectName] : []);
    if (file.result && file.result.state === 'fail' && !failures) this.emitOnce(file.id, 'failed', path, '');
    // With in-source tests, a file that has tests may be the project's own code.
    if (!(this.vitest.config.includeSource || []).length) this.emitOnce(path, 'defines', path);
  }

  emitOnce(id, event, ...fields) {
    if (this.reported.get(id) !== event) emit(event, ...fields);
    this.reported.set(id, event);
  }
}

exports.watch = () => {
  globalThis[Symbol.for('rivumi.vitest')] = new Reporter();
  if (Module.registerHooks) {
    Module.registerHooks({ load: (url, context, next) => withReporter(url, next(url, context)) });
  } else if (Module.register) {
    const hook = `${withReporter}; export const load = async (url, context, next) => withReporter(url, await next(url, context));`;
    Module.register(`data:text/javascript,${encodeURIComponent(hook)}`);
  }
};
