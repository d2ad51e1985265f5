import { after, before, test } from "node:test";
import { assertAccessible, launch, openPage } from "./browser.js";
import { boot, callAsRoot, lookUp } from "./lab.js";

let browser;
before(async () => {
  await boot();
  browser = await launch();
});
after(() => browser.close());

test("set-up proposes what it saw for always_allow", async () => {
  await callAsRoot("SetUp", { length: "1h" });
  const { page, shows } = await openPage(browser);
  await shows("Work as usual.");
  lookUp("imap.mail.example", "www.docs.example");
  await shows('always_allow = ["imap.mail.example"]');
  await assertAccessible(page);
});
