// Fills node_modules. The project's own scripts, which often build it, would fail for want of its sources.
'use strict';
const { spawnSync } = require('child_process');
const fs = require('fs');
const path = require('path');

function npm(...args) {
  return spawnSync('npm', [...args, '--no-fund', '--no-audit'], { stdio: 'inherit' }).status === 0;
}

function must(succeeded) {
  if (!succeeded) process.exit(1);
}

function readJson(file) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8'));
  } catch {
    return {}; // npm reports a manifest that matters; others may be a test's bad input.
  }
}

function packagesBelow(folder) {
  const nested = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && entry.name !== 'node_modules')
    .flatMap((entry) => packagesBelow(path.join(folder, entry.name)));
  return fs.existsSync(path.join(folder, 'package.json')) ? [folder, ...nested] : nested;
}

/** npm links a workspace's program only if its file is there. Returns what was made, to be removed. */
function standInForPrograms(folder) {
  const { bin = {} } = readJson(path.join(folder, 'package.json')) || {};
  return (typeof bin === 'string' ? [bin] : Object.values(bin || {}))
    .map((file) => path.join(folder, path.join('/', String(file))))
    .flatMap((file) => {
      if (fs.existsSync(file)) return [];
      const firstNewFolder = fs.mkdirSync(path.dirname(file), { recursive: true });
      fs.writeFileSync(file, '');
      return [firstNewFolder || file];
    });
}

function dependenciesWithScripts() {
  const { packages = {} } = readJson('node_modules/.package-lock.json');
  return Object.keys(packages)
    .filter((place) => place.includes('node_modules/') && !packages[place].link && packages[place].hasInstallScript)
    .map((place) => place.split('node_modules/').pop());
}

const locked = fs.existsSync('package-lock.json') || fs.existsSync('npm-shrinkwrap.json');
const standIns = packagesBelow('.').flatMap(standInForPrograms);
// A folder of the project is linked, never copied, so that the checks see the patched one.
must(npm(locked ? 'ci' : 'install', '--ignore-scripts', '--install-links=false'));
standIns.forEach((made) => fs.rmSync(made, { recursive: true, force: true }));
if (!locked) fs.rmSync('package-lock.json', { force: true });

const unbuilt = dependenciesWithScripts();
if (unbuilt.length > 0) must(npm('rebuild', ...unbuilt));
// This is where a project patches its dependencies.
if (fs.existsSync('patches') && !npm('run', 'postinstall', '--if-present')) {
  console.error('The postinstall script failed, and is passed over.');
}
