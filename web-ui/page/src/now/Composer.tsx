import { useAnswer } from "../hooks/answer";
import type { Fields } from "../hooks/fields";

import { Form, Submit } from "../parts/Form";
import { Choices, LengthChoice, Select, Text } from "../parts/inputs";
import { Loaded } from "../parts/Loaded";
import { FurtherContext, SitesField } from "../planner/ContextFields";
import { exactLength } from "../time";
import { levelNames } from "../wording";
import { blankDraft, type Draft, startParams } from "./draft";
import { PreviewDetails } from "./Scope";

function MoreOptions({ draft }: { draft: Fields<Draft> }) {
  const projects = useAnswer("ListProjects", {}, "planner").value?.items ?? [];
  const names = projects.filter((project) => !project.archived).map((project) => project.name);
  return (
    <details>
      <summary>Project, level, apps and blocks</summary>
      <div class="pairs">
        <Select label="Project" options={[["", "None"], ...names]} {...draft.bind("project")} />
        <Select
          label="Level"
          options={[["", "The default"], ...Object.entries(levelNames)]}
          {...draft.bind("level")}
        />
        <FurtherContext bind={draft.bind} />
      </div>
    </details>
  );
}

export function Composer({ draft }: { draft: Fields<Draft> }) {
  const { task } = draft.values;
  const templates = useAnswer("ListTemplates", {}, "planner").value?.items ?? [];
  const params = startParams(draft.values);
  // The words change nothing that is allowed, so the preview neither waits for them nor follows each key.
  const preview = useAnswer(
    "PreviewStart",
    { ...params, next_action: "…", success_condition: "", reason: "" },
    "planner",
    "status",
  );
  const waitMs = preview.value?.wait_ms ?? 0;
  const timebox = preview.refusal ? undefined : preview.value?.commitment.timebox_ms;

  function chooseTemplate(name: string) {
    const template = templates.find((candidate) => candidate.name === name);
    draft.set(
      template
        ? { template: name, for: exactLength(template.timebox_ms) }
        : { template: "", for: draft.values.for || blankDraft.for },
    );
  }
  return (
    <Form
      look="card stack"
      submit={(send) => send("Start", params).then(({ waiting }) => waiting || draft.reset())}
    >
      <Text label="Next action" look="headline" hint="Fix the parser" first {...draft.bind("next_action")} />
      {task && (
        <p class="aside task">
          Counts towards “{task.title}”
          <button type="button" class="quiet small" onClick={() => draft.set({ task: null })}>
            Unlink
          </button>
        </p>
      )}
      <Choices
        label="Template"
        options={[["", "none"], ...templates.map(({ name }) => name)]}
        value={draft.values.template}
        onChange={chooseTemplate}
      />
      <LengthChoice label="Timebox" options={["15m", "25m", "45m", "1h", "1h 30m"]} {...draft.bind("for")} />
      <div class="pairs">
        <SitesField label="Sites it needs" {...draft.bind("allow")} />
        <Text label="Done when" hint="The tests pass" {...draft.bind("success_condition")} />
      </div>
      {waitMs > 0 && (
        <Text
          label={`Why a guarded site? The start then waits ${exactLength(waitMs)}.`}
          {...draft.bind("reason")}
        />
      )}
      <MoreOptions draft={draft} />
      <section class="preview" aria-label="What will be allowed">
        <h2 class="unseen">What will be allowed</h2>
        <div class="stack">
          <Loaded answer={preview}>{(value) => !preview.refusal && <PreviewDetails preview={value} />}</Loaded>
        </div>
        <Submit look="primary large">Start{timebox && ` for ${exactLength(timebox)}`}</Submit>
      </section>
    </Form>
  );
}
