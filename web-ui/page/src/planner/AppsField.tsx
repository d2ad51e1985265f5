import { useAnswer } from "../hooks/answer";
import type { Binding } from "../hooks/fields";
import { Text } from "../parts/inputs";

const offered = 8;

// Offers the apps that the desktop agent has seen lately, so that nobody has to know a window's class.
export function AppsField({ value, onChange }: Binding) {
  const seen = useAnswer("ListApps", {}, "status").value?.items ?? [];
  const chosen = value
    .split(",")
    .map((app) => app.trim())
    .filter(Boolean);
  const offers = seen.filter(({ app }) => !chosen.includes(app)).slice(0, offered);
  return (
    <div class="stack">
      <Text label="Apps" hint="code, kitty" value={value} onChange={onChange} />
      {offers.length > 0 && (
        <div class="choices" role="group" aria-label="Used lately">
          {offers.map(({ app, name }) => (
            <button key={app} type="button" class="small" onClick={() => onChange([...chosen, app].join(", "))}>
              + {name}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
