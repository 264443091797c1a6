// Times the bundled server from process start to the first diagnostics of a linked report.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";

const RUNS = 11;
const server = fileURLToPath(new URL("../dist/server/tieout", import.meta.url));
const report = process.argv[2] ?? fileURLToPath(new URL("../dist/example/rationale.md", import.meta.url));
const textDocument = {
  uri: pathToFileURL(report).href,
  languageId: "markdown",
  version: 1,
  text: readFileSync(report, "utf8"),
};

/** @returns {Promise<number>} */
function time() {
  const started = performance.now();
  const child = spawn(server, ["serve"], { stdio: ["pipe", "pipe", "inherit"] });
  const send = (/** @type {object} */ message) => {
    const body = JSON.stringify({ jsonrpc: "2.0", ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
  };
  send({ id: 1, method: "initialize", params: { processId: null, capabilities: {} } });
  child.stdout.once("data", () => {
    send({ method: "initialized", params: {} });
    send({ method: "textDocument/didOpen", params: { textDocument } });
  });
  return new Promise((resolve, reject) => {
    let output = "";
    child.on("exit", () => reject(new Error("the server stopped")));
    child.stdout.on("data", (chunk) => {
      output += String(chunk);
      if (!output.includes("textDocument/publishDiagnostics")) return;
      resolve(Math.round(performance.now() - started));
      child.kill();
    });
  });
}

const times = [];
for (let run = 0; run < RUNS; run++) times.push(await time());
times.sort((a, b) => a - b);
console.log(`median ${times[RUNS >> 1]} ms, from ${times[0]} to ${times.at(-1)} ms in ${RUNS} runs`);
