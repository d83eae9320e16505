// Loaded by every Node of a check. It does nothing until that process turns out to be node:test, Jest or Vitest.
'use strict';
const { appendFileSync } = require('fs');
const Module = require('module');
const { resolve } = require('path');

const VARIABLE = 'RIVUMI_TEST_EVENTS';
const RUNS_NO_TEST = ['--version', '-v', '--help', '-h', '--listTests', '--showConfig', '--clearCache', 'list', 'bench'];
const events = process.env[VARIABLE];

function emit(...fields) {
  try {
    appendFileSync(events, fields.map((field) => String(field).replace(/[\t\r\n]/g, ' ')).join('\t') + '\n');
  } catch (unwritable) {
    // A test that goes unreported fails the patch, which is the safe side.
  }
}

/** What a runner starts belongs to its tests, and is not reported. */
function start(runner) {
  emit('start', runner);
  delete process.env[VARIABLE];
}

const relative = (path) => resolve(path.replace(/^file:\/\//, '')).replace(/^\/workspace\//, '');

/** Returns a function that joins a test's titles, and numbers those that repeat. */
function namer() {
  const counts = new Map();
  return (titles) => {
    const name = titles.join(' > ');
    counts.set(name, (counts.get(name) || 0) + 1);
    return counts.get(name) > 1 ? `${name} #${counts.get(name)}` : name;
  };
}

/** Adds a reporter to the settings that Jest has read, so that the project's own stay. */
function watchJest() {
  const load = Module._load;
  Module._load = function (request) {
    const loaded = load.apply(this, arguments);
    if (request !== 'jest-config' || !loaded.readConfigs) return loaded;
    const readConfigs = async (...args) => {
      const configs = await loaded.readConfigs(...args);
      start('Jest');
      const reporters = [...(configs.globalConfig.reporters || [['default', {}]]), [`${__dirname}/jest.cjs`, {}]];
      return { ...configs, globalConfig: Object.freeze({ ...configs.globalConfig, reporters }) };
    };
    return Object.create(loaded, { readConfigs: { value: readConfigs, enumerable: true } });
  };
}

module.exports = { emit, start, relative, namer };

if (events && require('worker_threads').isMainThread && !process.argv.slice(2, 3).some((a) => RUNS_NO_TEST.includes(a))) {
  const program = process.argv[1] || '';
  if (/\/node_modules\/(\.bin\/vitest|vitest\/[^/]+|vitest\/dist\/cli[^/]*)$|\/bin\/vitest$/.test(program)) {
    start('Vitest');
    require('./vitest.cjs').watch();
  } else {
    if (/\/\.?bin\/jest(\.js)?$/.test(program)) start('Jest');
    if (!process.argv.some((argument) => argument.startsWith('--') && RUNS_NO_TEST.includes(argument))) watchJest();
    require('./node-test.cjs').watch();
  }
}
