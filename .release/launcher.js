#!/usr/bin/env node
// Runs the binary that npm has installed for this system, with the same terminal and exit status.
"use strict";
const { spawn } = require("node:child_process");

const carrier = `skillscope-${process.platform}-${process.arch}`;

function fail(reason) {
  console.error(`skillscope: ${reason}`);
  process.exit(2);
}

let binary;
try {
  binary = require.resolve(`${carrier}/skillscope${process.platform === "win32" ? ".exe" : ""}`);
} catch {
  fail(`the package ${carrier} is missing; install skillscope again, without --omit=optional`);
}

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// The terminal sends ctrl+c to both processes, and a second one would end the binary before it has tidied up.
process.on("SIGINT", () => {});
for (const signal of ["SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => {
  process.exit(status ?? 128 + require("node:os").constants.signals[signal]);
});
