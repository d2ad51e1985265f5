import { useAnswer } from "../hooks/answer";
import { Card, Entry } from "../parts/Card";

// What set-up has seen that may belong in always_allow. Only root can put it there.
export function Proposals() {
  const proposals = useAnswer("GetProposals", {}, "queries").value;
  if (!proposals) return null;
  return (
    <Card title="What must always work">
      {proposals.items.length === 0 ? (
        <p class="aside">Work as usual. Whatever looks like a VPN, backups, mail or updates will be listed here.</p>
      ) : (
        <>
          <ul class="rows">
            {proposals.items.map(({ rule, kind }) => (
              <li key={rule}>
                <Entry name={rule} detail={`Looks like ${kind}`} />
              </li>
            ))}
          </ul>
          <p class="aside">
            Keep the ones you need, under <code>[policy]</code> in <code>{proposals.path}</code>, and run{" "}
            <code>sudo antidrift reload</code>:
          </p>
          <p>
            <code>{proposals.line}</code>
          </p>
        </>
      )}
    </Card>
  );
}
