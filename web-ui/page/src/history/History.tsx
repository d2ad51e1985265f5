import { type Places, TabbedView } from "../parts/Tabs";
import { Collected } from "./Collected";
import { Day, Week } from "./Period";

const tabs: Places = [
  { id: "week", name: "Week", View: Week },
  { id: "day", name: "Day", View: Day },
  { id: "data", name: "Your data", View: Collected },
];

export function History() {
  return <TabbedView title="History" places={tabs} />;
}
