// The records of policyd/protocol/history.h.
import type { ProjectEdit, Task, TemplateEdit } from "./planner";
import type { Commitment, Outcome, SessionRecord } from "./status";

export interface SessionSummary {
  commitment: Commitment;
  record: SessionRecord;
  project: string;
  worked_ms: number;
  drifts: number;
  expansions: number;
}

export interface Mark {
  at: string;
  kind: string;
  subject: string;
  reason: string;
  length_ms: number;
}

export interface Suggestion {
  text: string;
  rule: string;
  template_edit?: TemplateEdit;
  project_edit?: ProjectEdit;
}

export interface SessionDetail extends SessionSummary {
  timeline: Mark[];
  suggestions: Suggestion[];
  next?: { task: Task; because: string };
}

export interface ProjectTime {
  project: string;
  worked_ms: number;
  hours_ms: number[];
}

export interface DayReport extends Record<Outcome, number> {
  day: string;
  projects: ProjectTime[];
  rest: ProjectTime;
  drifts: number;
  expansions: number;
}

export interface Collected {
  what: string;
  detail: string;
  kept: string;
  path: string;
  records: number;
}

export interface SeenApp {
  app: string;
  name: string;
}

export interface AppTime extends SeenApp {
  site: string;
  allowed: boolean;
  time_ms: number;
}
