// `antidrift open`, while the page's server is not running.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { test } from "node:test";
import { antidrift, eventually, origin, person, program, startPolicyd, stranger } from "./lab.js";

const open = () => spawnSync(program("antidrift"), ["open", "--no-browser"], { ...person, encoding: "utf8" });

test("it never leads to another account's server on the page's port", async () => {
  await startPolicyd();
  for (const address of [
    "TCP4-LISTEN:7480,bind=127.0.0.1",
    "TCP6-LISTEN:7480",
    "TCP4-LISTEN:7480,so-bindtodevice=lo",
  ]) {
    const other = spawn("socat", [address, "/dev/null"], { ...stranger, stdio: "inherit" });
    await eventually(() => spawnSync("ss", ["-Hltn", "sport 7480"]).stdout.length > 0);
    const { status, stdout, stderr } = open();
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, /the account 65101 holds port 7480/);
    other.kill();
    await once(other, "exit");
  }
  assert.equal(antidrift("open", "--no-browser"), `${origin}/\n`);
});
