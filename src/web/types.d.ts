// The page's own shapes, and the parts of the API's answers that it reads.

type Child = Node | string | null | undefined | false | Child[];

interface Visit {
  /** What stands for `*` in the route. */
  ids: string[];
  query: URLSearchParams;
  /** Aborted when the view is left. */
  signal: AbortSignal;
}
type View = (visit: Visit) => Promise<Child>;

type Role = "viewer" | "clerk" | "admin";
interface User {
  name: string;
  role: Role;
}
interface Profile {
  name: string;
  key_check: string;
  key_field: string;
}
interface Authored {
  actor?: string | null;
  note?: string | null;
}

interface Job extends Authored {
  waiting?: string;
  stage?: string;
  cancelling?: boolean;
  in_effect?: number;
  reverted?: number;
  import?: string;
  profile?: string;
  findings?: number;
  id: string;
  kind: string;
  state: "queued" | "running" | "done" | "failed" | "cancelled";
  trigger: string;
  created: string;
  started: string | null;
  finished: string | null;
  progress: { done: number; total: number };
  seconds_left?: number;
  error?: string;
  dry_run?: boolean;
  strategy?: string;
  retake?: boolean;
  /** The job that an undo takes back. */
  job?: string;
  groups: number;
  merged: number;
  held: number;
  failed: number;
  rejected?: number;
  undone?: number;
  late_links?: number;
  persons?: number;
  keys?: number;
  warning?: string;
  graphs?: {
    written: { graph: string | null; added: number; removed: number }[];
    left_out: string[];
    more_left_out: number;
  };
  sources?: number;
  split?: number;
  moved?: number;
}

interface Term {
  type: "uri" | "bnode" | "literal";
  value: string;
  label?: string;
  "xml:lang"?: string;
}
interface SourcedTerm extends Term {
  member: string;
  graph: string | null;
}
interface Contest {
  field: string;
  chosen: SourcedTerm[];
  beaten: (SourcedTerm & { stays_in?: (string | null)[] })[];
  kept: SourcedTerm[];
}
/** What one graph says about one member. */
interface PersonRecord {
  member: string;
  graph: string | null;
  values: Record<string, Term[]>;
}
interface Group extends Authored {
  profile?: string;
  /** Of each member, in what a search finds. */
  names?: string[];
  id: string;
  kind: string;
  state: string;
  key: string;
  reason?: string;
  message?: string;
  members: string[];
  records?: PersonRecord[];
  fields?: Contest[];
}
interface Entry extends Group {
  time: string | null;
  trigger: string;
  job: string | null;
  review?: string;
  undoes?: string;
  expired?: boolean;
  master: string | null;
  retired: string[];
  fields: Contest[];
  links?: { subject: string; predicate: string; from: string; graph: string | null }[];
  gathered?: { resource: string; field: string; values: SourcedTerm[] }[];
  graphs?: { written: (string | null)[]; left_out: string[] };
  stays?: string[];
  not_restored?: string[];
  add?: string[];
  remove?: string[];
  moves?: { from: string; to: string }[];
}
interface NamedMerge {
  master: string;
  members: string[];
  values?: Record<string, string>;
}
interface Finding {
  profile: string;
  id: string;
  reason: string;
  message: string;
  members: string[];
  statements: { subject: string; predicate: string; value: string; graph: string | null }[];
  repair: NamedMerge | null;
}
interface Review extends Group, Partial<Explanation> {
  created: string;
  decided: string | null;
  merge: string | null;
  records: PersonRecord[];
  /** Two sources of the single view, in place of `records`. */
  pair?: Source[];
  /** Their masters, with all that accepting joins. */
  sides?: { master: string; sources: Source[] }[];
  together?: boolean;
  apart?: (Authored & { review: string | null; decided: string; parts: string[][] })[];
  left_out?: string[];
  parts?: { members: string[]; master: string; merge: string; fields: Contest[] }[];
}
interface HistoryEvent extends Authored {
  id: string;
  time: string;
  action: string;
  key: string;
  members: string[];
  job: string | null;
  merge: string | null;
  review: string | null;
  detail: Partial<Record<"import" | "system" | "column" | "field", string | null>>;
  erased: boolean;
}
interface FoundPerson {
  iri: string;
  name: string;
  description: string;
  keys: string[];
}
interface Found {
  key?: string;
  message?: string;
  persons: FoundPerson[];
  merges: Entry[];
  reviews: Review[];
  more: boolean;
  index: { state: "reading" | "ready" | "failed"; done: number; total: number; error?: string };
}

interface Evidence {
  field: string;
  agreement: string;
  weight: number;
}
interface Explanation {
  probability: number;
  evidence: Evidence[];
}

/** A record of the single view, perhaps nested. */
type Doc = Record<string, unknown>;
interface Source {
  _id: string;
  system: string;
  master: string;
  source: Doc;
}
interface Cluster {
  master?: string;
  record?: number;
  size: number;
  confidence: number;
}
interface MatcherReport {
  threshold: number;
  expected_wrong_joins: number;
  roles: Record<string, string>;
  weights: {
    field: string;
    levels: { agreement: string; weight: number; among_matches: number }[];
  }[];
  largest: Cluster[];
  weakest: Cluster[];
}
interface SingleView {
  mapping: MappedColumn[];
  sources: number;
  masters: number;
  fields: string[];
  model: {
    roles: Record<string, string>;
    outdated: boolean;
    learned_from: number;
    report: (MatcherReport & { warnings: string[] }) | null;
  } | null;
}
interface Master {
  _id: string;
  master: Doc;
  sources: Doc[];
}
interface PlannedMaster {
  id: string;
  master: string | null;
  sources: { _id: string; master: string; source: Doc }[];
}
interface Membership extends Partial<Explanation> {
  source: string;
  system: string;
  reason: "match" | "decision" | "alone";
}
interface Decision extends Authored {
  id: string;
  kind: "merge" | "apart" | "pin";
  created: string;
  sources: string[];
  others: string[];
  field: string | null;
  value: string | null;
}
interface FullMaster extends Master {
  origins: Record<string, { value: string; sources: string[]; pin?: string }>;
  reasons: Membership[];
  decisions: Decision[];
}

interface MappedColumn {
  system: string;
  column: string;
  field: string;
  by: "name" | "inferred" | "person";
}
interface Receipt extends Reading {
  added: number;
  replaced: number;
  unchanged: number;
  doubtful: number;
  joined: number;
  new_masters: number;
  mapping: MappedColumn[];
  sources: { _id: string; master: string | null; change?: string; doubtful?: boolean }[];
}
interface Import extends Partial<Record<"added" | "replaced" | "unchanged" | "moved", number>> {
  id: string;
  kind: string;
  system: string;
  actor: string | null;
  created: string;
  undone: string | null;
}
interface RunningImport {
  ticket: string;
  system: string;
  stage: string;
  progress: { done: number; total: number };
}
interface ImportPage {
  imports: Import[];
  running: RunningImport[];
  next: string | null;
}

interface Day {
  day: string;
  undone: number;
  merged: number;
  held: number;
}
interface Queue {
  waiting: number;
  set_aside: number;
  items: { id: string; iri: string; attempts: number; error: string }[];
}

interface Reading {
  read?: string;
  sheet?: string;
  sheets?: string[];
  warnings?: string[];
}
interface TableColumn {
  name: string;
  role: string;
  examples: string[];
}
interface ShownRow {
  record: number;
  type: number;
  confidence?: number;
  cells: string[];
}
interface ShownGroup {
  rows: ShownRow[];
  size: number;
}
interface TableReport {
  group_count: number;
  group_sizes: number[];
  records: number;
  warnings: string[];
  file?: string;
  strict_duplicates: { count: number };
  partial_duplicates: { count: number };
  fuzzy_duplicates?: { count: number };
  columns: string[];
  groups: ShownRow[][];
  doubtful?: { count: number; pairs: { probability: number }[] };
  doubtful_rows?: ShownRow[][];
  matching?: MatcherReport;
}
