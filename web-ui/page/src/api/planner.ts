// The records of policyd/protocol/planner.h.
import type { AllowedContext, Commitment, Level, Outcome } from "./status";

export interface Listing<Item> {
  items: Item[];
  total: number;
}

export interface Project {
  id: number;
  name: string;
  allowed_context: AllowedContext;
  notes: string;
  archived: boolean;
  open_tasks: number;
}

export interface Task {
  id: number;
  title: string;
  next_action: string;
  project: string;
  template?: string;
  estimate_ms?: number;
  energy?: string;
  priority?: string;
  due?: string;
  repeat?: string;
  notes: string;
  last_outcome?: Outcome;
  open: boolean;
  next_due?: string;
  worked_ms: number;
}

export interface Template {
  name: string;
  description: string;
  timebox_ms: number;
  level: Level;
  allowed_context: AllowedContext;
  rest: boolean;
  shipped: boolean;
  edited: boolean;
}

export interface Note {
  id: number;
  text: string;
  updated_at: string;
}

export interface Bundle {
  name: string;
  description: string;
  source: string;
  guarded: boolean;
  rules: string[];
}

export interface ContextEdit {
  remove?: string[];
  allow?: string[];
  block?: string[];
  apps?: string[];
  repos?: string[];
}

interface NamedEdit extends ContextEdit {
  name: string;
  mode?: "create" | "update";
}

export interface ProjectEdit extends NamedEdit {
  new_name?: string;
  notes?: string;
  archived?: boolean;
}

export interface TemplateEdit extends NamedEdit {
  description?: string;
  for?: string;
  level?: string;
  rest?: boolean;
}

export type TaskText = Record<
  | "title"
  | "next_action"
  | "project"
  | "template"
  | "estimate"
  | "energy"
  | "priority"
  | "due"
  | "repeat"
  | "notes",
  string
>;

export interface StartParams extends Omit<ContextEdit, "remove"> {
  next_action?: string;
  success_condition?: string;
  for?: string;
  level?: string;
  reason?: string;
  template?: string;
  project?: string;
  task?: number;
}

export interface Preview {
  commitment: Commitment;
  bundles: Bundle[];
  stays_blocked: string[];
  always: string[];
  everything: boolean;
  wait_ms: number;
  notes: string[];
}

export interface ImportReport {
  added: number;
  completed: number;
  skipped: { line: number; reason: string }[];
}
