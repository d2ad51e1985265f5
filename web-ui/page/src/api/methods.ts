import type { AppTime, Collected, DayReport, SeenApp, SessionDetail, SessionSummary } from "./history";
import type { Ledger, Obligation, Promised, Resolution } from "./obligations";
import type * as planner from "./planner";
import type { BlockedSite, QueryRow, Reply, Settings } from "./status";

type None = Record<string, never>;
type Reasoned = { for: string; reason: string };
type Page = { limit?: number; offset?: number };
type FileText = { text: string };

// Each method that web-ui/routes.cpp forwards, with what it takes and what it gives.
interface Methods {
  Plan: [None, Reply];
  Lock: [None, Reply];
  Start: [planner.StartParams, Reply];
  PreviewStart: [planner.StartParams, planner.Preview];
  Again: [{ commitment_id?: string }, Reply];
  Recover: [None, Reply];
  CancelWait: [None, Reply];
  EndOverride: [None, Reply];
  Allow: [{ phrase: string; for?: string; reason?: string }, Reply];
  Explore: [Reasoned, Reply];
  EndExpansion: [{ id: number }, Reply];
  Extend: [Reasoned, Reply];
  Pause: [Reasoned & { return_target?: string; note?: string }, Reply];
  Resume: [None, Reply];
  Switch: [{ reason: string; keep: boolean }, Reply];
  Finish: [None, Reply];
  Abandon: [{ reason: string }, Reply];
  OpenReview: [None, Reply];
  Review: [{ outcome: string; rating?: number; notes: string; lock?: boolean }, Reply];

  GetSettings: [None, Settings];
  GetBlocked: [None, { sites: BlockedSite[] }];
  GetQueries: [
    { verdict?: string; commitment_id?: string; search: string; limit: number },
    { rows: QueryRow[]; dropped: number },
  ];
  Why: [{ name: string }, { because: string }];
  GetProposals: [None, { items: { rule: string; kind: string }[]; path: string; line: string }];
  ListBundles: [None, planner.Listing<planner.Bundle>];

  ListTasks: [
    Page & { state?: string; project?: string; search?: string; energy?: string },
    planner.Listing<planner.Task>,
  ];
  SaveTask: [Partial<planner.TaskText> & { id?: number; done?: boolean }, planner.Task];
  DeleteTask: [{ id: number }, planner.Task];
  ImportTasks: [FileText, planner.ImportReport];
  ExportTasks: [None, FileText];
  ListProjects: [None, planner.Listing<planner.Project>];
  SaveProject: [planner.ProjectEdit, planner.Project];
  DeleteProject: [{ name: string }, planner.Project];
  ListTemplates: [None, planner.Listing<planner.Template>];
  SaveTemplate: [planner.TemplateEdit, planner.Template];
  DeleteTemplate: [{ name: string }, planner.Template];
  ListNotes: [None, planner.Listing<planner.Note>];
  SaveNote: [{ id?: number; text: string }, planner.Note];
  DeleteNote: [{ id: number }, planner.Note];

  GetObligations: [{ task?: number }, Ledger];
  AddObligation: [Promised, Obligation];
  ResolveObligation: [Resolution & { id: string; run?: string }, Obligation];

  ListSessions: [Page & { day?: string; repeatable?: boolean }, planner.Listing<SessionSummary>];
  GetSession: [{ commitment_id: string }, SessionDetail];
  GetHistory: [{ until?: string; days: number }, planner.Listing<DayReport>];
  ExportHistory: [{ format: "csv" | "json" }, FileText];
  ListCollected: [None, planner.Listing<Collected>];
  ListApps: [None, planner.Listing<SeenApp>];
  GetAppTimes: [{ commitment_id: string }, planner.Listing<AppTime>];
}

export type Method = keyof Methods;
export type Params<M extends Method> = Methods[M][0];
export type Result<M extends Method> = Methods[M][1];
