import { useAnswer } from "../hooks/answer";
import { Card, Entry } from "../parts/Card";
import { exactLength, roughLength } from "../time";
import { facts } from "../wording";

const listed = 12;

// What the desktop agent saw. Nothing if none was running.
export function AppTimes({ commitmentId }: { commitmentId: string }) {
  const times = useAnswer("GetAppTimes", { commitment_id: commitmentId }, "planner").value?.items ?? [];
  const seen = times.filter((use) => use.time_ms >= 1000).slice(0, listed);
  if (seen.length === 0) return null;
  return (
    <Card title="Where the time went">
      <ul class="rows">
        {seen.map(({ app, name, site, allowed, time_ms }) => (
          <li key={[app, site, allowed].join()}>
            <Entry name={site || name} detail={facts(site !== "" && name, !allowed && "Outside the commitment")} />
            <span>{time_ms < 60_000 ? exactLength(time_ms) : roughLength(time_ms)}</span>
          </li>
        ))}
      </ul>
    </Card>
  );
}
