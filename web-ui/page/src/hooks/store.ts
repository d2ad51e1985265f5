import { useLayoutEffect, useState } from "preact/hooks";

// A value outside the component tree.
export class Store<Value> {
  readonly watchers = new Set<(value: Value) => void>();

  constructor(public value: Value) {}

  set(value: Value) {
    this.value = value;
    for (const watcher of this.watchers) watcher(value);
  }
}

export function useStore<Value>(store: Store<Value>): Value {
  const [value, setValue] = useState(store.value);
  useLayoutEffect(() => {
    store.watchers.add(setValue);
    setValue(store.value);
    return () => store.watchers.delete(setValue);
  }, [store]);
  return value;
}
