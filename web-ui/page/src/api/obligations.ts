export type Standing = "open" | "satisfied" | "blocked" | "violated" | "waived" | "superseded";

export interface Promised {
  actor: string;
  kind: string;
  text: string;
  source_ref: string;
}

export interface Resolution {
  status: Standing;
  evidence: string[];
  blocker?: string;
  next_condition?: string;
  authorized_by?: string;
  superseded_by?: string;
  note?: string;
}

export interface Obligation extends Promised, Resolution {
  id: string;
}

export interface AuditedRun {
  session_id: string;
  workspace: string;
  command: string;
  started_at: string;
  outcome?: "CLEAR" | "AMBER" | "RED" | "INCOMPLETE";
  headline: string;
  effects: number;
}

export interface Ledger {
  obligations: Obligation[];
  inherited: Obligation[];
  unmet: { id: string; problem: string }[];
  runs: AuditedRun[];
}
