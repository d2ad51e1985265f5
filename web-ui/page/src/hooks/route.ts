import { Store, useStore } from "./store";

const read = () => location.hash.slice(1).split("/");
const route = new Store(read());
addEventListener("hashchange", () => route.set(read()));

// The parts of an address such as #planner/templates.
export function useRoute(): string[] {
  return useStore(route);
}
