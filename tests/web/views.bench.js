// Times each view on three years of history, or on SCALE times as much. Below 0.1 there may be no week to show.
// Usage: web_lab views.bench.js PATH/TO/history-bench [SCALE]
import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { launch, openPage } from "./browser.js";
import { antidrift, boot } from "./lab.js";

const rounds = 7;

// Each view's address, and what is on screen once its last answer has come.
const views = {
  now: ["[aria-label=Tasks] li", "[aria-label=Recent] li", ".preview p"],
  "planner/tasks": [".tick"],
  "planner/projects": [".tiles"],
  queries: [".queries", "option + option"],
  "history/week": [".chart", ".rows"],
  "history/day": [".figures", "[aria-label=Commitments] :is(ul, p)"],
  "history/data": [".tiles"],
};

// From the change of address until the view is complete and laid out.
async function timeView([address, parts]) {
  const until = async (done) => {
    while (!done())
      await new Promise((wake) =>
        new window.MutationObserver((_, observer) => wake(observer.disconnect())).observe(document.body, {
          childList: true,
          subtree: true,
        }),
      );
  };
  window.location.hash = "planner/notes";
  await until(() => document.querySelector("[href='#planner/notes'][aria-current]"));
  await new Promise((wake) => setTimeout(wake, 150));
  const start = performance.now();
  window.location.hash = address;
  await until(() => parts.every((part) => document.querySelector(part)));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}

execFileSync(process.argv[2], [process.argv[3] ?? "1", `${dirname(process.env.ANTIDRIFT_CONFIG)}/../state`]);
await boot("[retention]\nqueries = '1100d'\n");
antidrift("plan");
const browser = await launch();
const { page, heading } = await openPage(browser);
await heading("What is next?");

console.log("| View | Fastest, ms | Median, ms |\n|---|---|---|");
for (const view of Object.entries(views)) {
  const times = [];
  for (let round = 0; round < rounds; round++) times.push(await page.evaluate(timeView, view));
  times.sort((a, b) => a - b);
  console.log(`| ${view[0]} | ${times[0].toFixed(0)} | ${times[rounds >> 1].toFixed(0)} |`);
}
await browser.close();
