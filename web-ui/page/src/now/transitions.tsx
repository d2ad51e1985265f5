// The changes to a running commitment that take a reason.
import { useState } from "preact/hooks";
import { useFields } from "../hooks/fields";
import { Opener } from "../parts/Dialog";
import { Check, LengthChoice, Text } from "../parts/inputs";
import { ReasonForm } from "../parts/ReasonForm";

export function Pause({ returnTarget }: { returnTarget: string }) {
  const fields = useFields({ for: "5m", return_target: "", note: "" });
  return (
    <Opener text="Pause" title="Pause">
      {() => (
        <ReasonForm
          verb="Pause"
          common={["Short break", "Food or drink", "Someone needs me", "Phone call"]}
          submit={(send, reason) => send("Pause", { ...fields.values, reason })}
        >
          <p class="aside">The timebox keeps running. If you are not back in time, the machine locks.</p>
          <LengthChoice label="Back in" options={["2m", "5m", "10m", "20m"]} {...fields.bind("for")} />
          <div class="pairs">
            <Text label="Come back to" hint={returnTarget} {...fields.bind("return_target")} />
            <Text label="Note to self" {...fields.bind("note")} />
          </div>
        </ReasonForm>
      )}
    </Opener>
  );
}

interface LongerProps {
  method: "Extend" | "Explore";
  title: string;
  look?: string;
  common: string[];
}

function ForAWhile({ method, title, look, common }: LongerProps) {
  const [length, setLength] = useState("10m");
  return (
    <Opener text={method} title={title} look={look}>
      {(close) => (
        <ReasonForm
          verb={method}
          common={common}
          submit={(send, reason) => send(method, { for: length, reason }).then(close)}
        >
          <LengthChoice
            label="How long"
            options={["5m", "10m", "15m", "30m"]}
            value={length}
            onChange={setLength}
          />
        </ReasonForm>
      )}
    </Opener>
  );
}

export function Extend() {
  return (
    <ForAWhile
      method="Extend"
      title="Extend the timebox"
      common={["Nearly done", "Bigger than I thought", "In the flow"]}
    />
  );
}

export function Explore() {
  return (
    <ForAWhile
      method="Explore"
      title="Open all that is not blocked or guarded"
      look="quiet small"
      common={["Searching for an error", "Comparing options", "Signing in"]}
    />
  );
}

export function Switch() {
  const [keep, setKeep] = useState(true);
  return (
    <Opener text="Switch" title="Switch to something else" look="quiet">
      {() => (
        <ReasonForm
          verb="Switch"
          common={["Something urgent", "Waiting on someone", "Wrong task"]}
          submit={(send, reason) => send("Switch", { reason, keep })}
        >
          <Check label="Keep this one, to take up again" value={keep} onChange={setKeep} />
        </ReasonForm>
      )}
    </Opener>
  );
}

export function Abandon() {
  return (
    <Opener text="Abandon" title="Abandon this commitment" look="quiet">
      {() => (
        <ReasonForm
          verb="Abandon"
          common={["No longer needed", "Stuck", "Out of energy"]}
          submit={(send, reason) => send("Abandon", { reason })}
        />
      )}
    </Opener>
  );
}
