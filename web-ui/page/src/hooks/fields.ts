import { useState } from "preact/hooks";

export interface Binding<Value = string> {
  value: Value;
  onChange: (value: Value) => void;
}

export interface Fields<Values> {
  values: Values;
  set: (changes: Partial<Values>) => void;
  bind: <Key extends keyof Values>(key: Key) => Binding<Values[Key]>;
  reset: () => void;
}

// Leaves a draft for the form that has this name to open with.
export function leaveDraft(name: string, values: object) {
  sessionStorage.setItem(name, JSON.stringify(values));
}

export function draftOf(name?: string): object {
  return JSON.parse((name && sessionStorage.getItem(name)) ?? "{}") as object;
}

// What a form holds. With a name it is a draft, which outlasts a reload and a change of screen, but not the tab.
export function useFields<Values extends object>(initial: Values, draft?: string): Fields<Values> {
  const [typed, setTyped] = useState<Partial<Values>>(() => draftOf(draft));
  const values = { ...initial, ...typed };
  function set(changes: Partial<Values>) {
    setTyped((earlier) => ({ ...earlier, ...changes }));
    if (draft) leaveDraft(draft, { ...draftOf(draft), ...changes });
  }
  return {
    values,
    set,
    bind: (key) => ({
      value: values[key],
      onChange: (value) => set({ [key]: value } as unknown as Partial<Values>),
    }),
    reset() {
      setTyped({});
      if (draft) sessionStorage.removeItem(draft);
    },
  };
}

// policyd takes a missing key, not an empty one, as "the default".
export function orNothing(text: string): string | undefined {
  return text.trim() || undefined;
}
