import { roughLength } from "../time";
import { facts } from "../wording";
import { type Series, sum } from "./series";

export interface Column {
  name: string;
  caption: string;
  link?: string;
}

const hourMs = 3_600_000;

function Bar({ column, parts, fullMs }: { column: Column; parts: (Series & { ms: number })[]; fullMs: number }) {
  const total = sum(parts.map(({ ms }) => ms));
  const description = facts(column.name, ...parts.map(({ name, ms }) => `${name} ${roughLength(ms)}`));
  const content = (
    <>
      <span class="track">
        {parts.map(({ look, ms }) => (
          <span key={look} class={look} style={{ height: `${(100 * ms) / fullMs}%` }} />
        ))}
        {column.link && total > 0 && <small>{roughLength(total)}</small>}
      </span>
      <small>{column.caption}</small>
    </>
  );
  return column.link ? (
    <a href={column.link} title={description}>
      {content}
      <span class="unseen">{description}</span>
    </a>
  ) : (
    <div role="img" title={description} aria-label={description}>
      {content}
    </div>
  );
}

// Stacked bars of time.
export function Chart({ columns, series }: { columns: Column[]; series: Series[] }) {
  const parts = columns.map((_, index) =>
    series.map((one) => ({ ...one, ms: one.values[index] ?? 0 })).filter(({ ms }) => ms > 0),
  );
  const fullMs = Math.max(hourMs, ...parts.map((column) => sum(column.map(({ ms }) => ms))));
  return (
    <>
      <div class="chart">
        {columns.map((column, index) => (
          <Bar key={column.name} column={column} parts={parts[index] ?? []} fullMs={fullMs} />
        ))}
      </div>
      <ul class="legend">
        {series.map(({ name, look, values }) => (
          <li key={look}>
            <span class={look} />
            {name} <small>{roughLength(sum(values))}</small>
          </li>
        ))}
      </ul>
    </>
  );
}
