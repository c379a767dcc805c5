// Generated from docs/report.schema.json by scripts/lib/report-types.js.

/**
 * What exactly happens. `erased` is of kind `orphaned`, `overwritten` of kind `stripped`, and `collides` and `refused` of kind `blocked`. Later releases may add words.
 */
export type Mechanism = "orphaned" | "erased" | "stripped" | "overwritten" | "blocked" | "collides" | "refused";
export type Confidence = "certain" | "likely" | "possible";
export type Kind = "orphaned" | "stripped" | "blocked";
/**
 * `unplanned`: in the state, but not in the plan. `other`: an action that this release does not know.
 */
export type Action =
  | "delete"
  | "replace"
  | "replace_create_first"
  | "update"
  | "create"
  | "forget"
  | "forget_and_create"
  | "read"
  | "no_op"
  | "unplanned"
  | "other";

/**
 * What `orphanmap check --format json` writes. Later releases add keys, and may add words to the lists of mechanisms, reasons, notes and actions.
 */
export interface Report {
  format_version: "1";
  apply?: Apply;
  verdict: Verdict;
  plans: Plan[];
  /**
   * The resources that were treated as replaced on request. Indexes into `resources`.
   */
  what_if: number[];
  /**
   * With a what-if: how many of the plan's own findings it would end.
   */
  what_if_spares?: number;
  /**
   * Resources that hold data and are destroyed, by the plan or with a parent.
   */
  data_losses?: Loss[];
  /**
   * Resources that give up a network address.
   */
  address_losses?: Loss[];
  findings: Finding[];
  /**
   * Worst first.
   */
  groups: Group[];
  /**
   * In the order of `resources`.
   */
  replacements: Replacement[];
  not_judged: NotJudged[];
  /**
   * The type prefixes of changed resources for which there is no rule at all.
   */
  without_rules?: string[];
  partial: PartialPlan[];
  notes: Note[];
  /**
   * How many of the notes tell of a file that was not used, or only in part.
   */
  unused_inputs?: number;
  fragile: Fragile[];
  resources: Resource[];
  links: Link[];
  /**
   * What the configuration ties together, where no link does.
   */
  references?: Link[];
  outputs?: Output[];
  drift?: Drift[];
  checks?: Check[];
  invoked?: Invoked[];
  denied?: Denied[];
  since_baseline?: SinceBaseline;
  diffs?: Diffs;
}
/**
 * The steps in Terraform's order, and how they end. Reports of earlier releases lack it.
 */
export interface Apply {
  /**
   * Each comes after all that it waits for.
   */
  steps: ApplyStep[];
  /**
   * The addresses of replaced resources whose delete runs and whose create does not, if every race is lost.
   */
  left_deleted: string[];
  failures: Failure[];
  /**
   * What the plans do not show of the order.
   */
  unknown?: string[];
}
/**
 * A join has only `after`. It stands between many steps and many others that wait for them all.
 */
export interface ApplyStep {
  address?: string;
  action?: "create" | "update" | "delete";
  /**
   * An index into `resources`.
   */
  resource?: number;
  /**
   * The steps that it waits for directly. Indexes into `steps`.
   */
  after: number[];
  /**
   * If every race is lost. Left out where the step runs.
   */
  outcome?: "fails" | "never_runs";
}
/**
 * A step that fails. What waits for several is listed under the first.
 */
export interface Failure {
  /**
   * An index into `steps`.
   */
  step: number;
  /**
   * Indexes into `resources`.
   */
  left_deleted: number[];
  /**
   * Indexes into `steps`.
   */
  never_runs: number[];
  /**
   * What follows once the step is mended.
   */
  then: LaterHarm[];
}
/**
 * Harm behind a failure. It is no claim about this apply.
 */
export interface LaterHarm {
  mechanism: Mechanism;
  confidence: Confidence;
  parent: string;
  child: string;
  /**
   * The child. An index into `resources`.
   */
  resource: number;
  /**
   * The id of the rule, key, guard or sign that it rests on.
   */
  rule?: string;
  /**
   * The reason that a rules file gives for accepting it.
   */
  accepted?: string;
}
export interface Verdict {
  /**
   * `damage`: a `certain` or `likely` finding that nobody accepted. `incomplete`: none, but something is partial or not judged.
   */
  level: "damage" | "incomplete" | "none_found";
  /**
   * `hidden` starts with a failure of the apply, and is shown before `announced`.
   */
  leads_with_failure?: boolean;
  /**
   * What the plans say of themselves.
   */
  announced: string;
  /**
   * What they do not say.
   */
  hidden: string;
  /**
   * Data and addresses that are lost.
   */
  losses: string[];
  /**
   * What could not be seen or judged.
   */
  caveats: string[];
  /**
   * What was checked.
   */
  checked: string;
  counts: Counts;
  /**
   * What deserves a look, and is no finding.
   */
  warnings?: string[];
}
/**
 * The three kinds count `certain` and `likely` findings that nobody accepted.
 */
export interface Counts {
  orphaned: number;
  stripped: number;
  blocked: number;
  possible: number;
  accepted: number;
}
/**
 * One input.
 */
export interface Plan {
  /**
   * Its file name.
   */
  label: string;
  is_state: boolean;
  /**
   * Such as `Terraform 1.15.5`.
   */
  tool: string;
  /**
   * The lock file that its provider versions come from.
   */
  lock?: string;
  /**
   * The folder or the saved plan that its source comes from.
   */
  source?: string;
  /**
   * Its safe, recommended fixes as one unified diff, for `patch -p1` in the root module's folder.
   */
  patch?: string;
  resources: number;
  changes: number;
}
export interface Loss {
  address: string;
  /**
   * Its delete fails or never runs, so it goes only once that is mended.
   */
  is_held_back?: boolean;
  /**
   * An index into `resources`.
   */
  resource: number;
  /**
   * Such as `database`.
   */
  noun: string;
  /**
   * What the cloud calls it, unless that is secret.
   */
  name?: string;
  /**
   * A new, empty one takes its place.
   */
  comes_back: boolean;
  /**
   * Only the what-if destroys it.
   */
  is_what_if?: boolean;
  /**
   * Of data: how it can be had back, going by the resource's own settings.
   */
  recovery?: string;
  recovery_source?: string;
  /**
   * The reason that a rules file gives for accepting it.
   */
  accepted?: string;
}
/**
 * One child that one change harms, or is blocked by.
 */
export interface Finding {
  kind: Kind;
  mechanism?: Mechanism;
  /**
   * The id of the rule, key, guard or sign that it rests on.
   */
  rule?: string;
  rule_evidence?: "applied" | "cited" | "inferred";
  /**
   * Inference cannot tell a refusal from a loss.
   */
  undecided?: boolean;
  /**
   * The entry of a rules file that would accept it.
   */
  accept?: string;
  /**
   * It happens only if one of two unordered steps comes first.
   */
  race?: boolean;
  /**
   * The step that fails, or that does the harm. An index into `apply.steps`.
   */
  step?: number;
  confidence: Confidence;
  /**
   * The address of the change to blame.
   */
  parent: string;
  /**
   * The addresses between the parent and the child; of a very long chain, the last ones.
   */
  via: string[];
  /**
   * The child's address.
   */
  child: string;
  /**
   * The label of the parent's plan.
   */
  parent_plan: string;
  /**
   * The label of the child's plan.
   */
  child_plan: string;
  /**
   * An index into `groups`.
   */
  group: number;
  /**
   * The child. An index into `resources`.
   */
  resource: number;
  location?: Location;
  /**
   * The one that is recommended. An index into its group's `fixes`.
   */
  fix?: number;
  /**
   * What the child is linked to: the parent, or the last of `via`. An index into `resources`.
   */
  holder: number;
  /**
   * The attribute that links them.
   */
  attribute: string;
  evidence: string[];
  /**
   * What the rule cites.
   */
  source?: string;
  /**
   * The reason that a rules file gives for accepting it.
   */
  accepted?: string;
  /**
   * The what-if adds it; the plan alone does not have it.
   */
  is_what_if?: boolean;
}
/**
 * Only with `--source`. Of a resource, the first line of its block; of a finding, of the child's. Of a force, where the new value is written; of a replacement, that of its first force, or else its block.
 */
export interface Location {
  /**
   * From the root module's folder.
   */
  file: string;
  /**
   * Counted from 1.
   */
  line: number;
}
/**
 * The findings of one kind that one change causes.
 */
export interface Group {
  kind: Kind;
  confidence: Confidence;
  /**
   * Whether its findings are accepted.
   */
  accepted: boolean;
  /**
   * The parent. An index into `resources`.
   */
  resource: number;
  title: string;
  explanation: string;
  /**
   * Indexes into `findings`, ascending.
   */
  findings: number[];
  /**
   * For a block: what a failed apply leaves behind.
   */
  left_behind?: string;
  /**
   * For a block: the order that gets through.
   */
  steps?: string[];
  fixes: Fix[];
  /**
   * Later groups that have the same addresses in other plans. Indexes into `groups`.
   */
  repeats?: number[];
  /**
   * Whether an earlier group lists it in `repeats`.
   */
  is_repeat?: boolean;
  /**
   * For a strip: the entries that the update removes.
   */
  removed?: string[];
}
export interface Fix {
  stage: "avoid" | "this_apply" | "for_good";
  title: string;
  /**
   * The blocks that `hcl` goes in.
   */
  place?: string[];
  hcl?: string;
  /**
   * A command for POSIX shells.
   */
  shell?: string;
  powershell?: string;
  /**
   * What the fix costs, or does not do.
   */
  catch: string;
  /**
   * The registry or git module that `place` lies in.
   */
  module_source?: string;
  /**
   * `shell`, for a pipeline that applies saved plans.
   */
  plan_shell?: string;
  plan_powershell?: string;
  /**
   * It is shown first.
   */
  recommended?: boolean;
  /**
   * It keeps what the author asked for, and destroys nothing more.
   */
  safe?: boolean;
  /**
   * Why one of a safe kind is not safe here.
   */
  unsafe_because?: string;
  /**
   * The source has it already, and the plan is older.
   */
  is_written?: boolean;
  /**
   * A unified diff, for `patch -p1` in the root module's folder. Only with `--source`, and not if a line that it changes may hold a secret.
   */
  patch?: string;
  /**
   * `patch`, as data.
   */
  edits?: LineEdit[];
}
/**
 * Whole lines that take the place of others. Line numbers are those before any edit.
 */
export interface LineEdit {
  /**
   * From the root module's folder. It may be new.
   */
  file: string;
  /**
   * The first, counted from 1.
   */
  line: number;
  /**
   * How many lines go. With 0, `text` goes before `line`.
   */
  removes: number;
  text: string;
}
export interface Replacement {
  address: string;
  /**
   * The replaced resource. An index into `resources`.
   */
  resource: number;
  location?: Location;
  /**
   * The plan's `replace_paths`.
   */
  forced_by: (string | number)[][];
  reason: string;
  forces: Force[];
  /**
   * Attributes that differ without forcing it.
   */
  other_differences: string[];
  /**
   * Where the new value comes from, back to the first cause.
   */
  origins: string[];
  /**
   * Those that avoid the replacement.
   */
  fixes: Fix[];
}
/**
 * An attribute that forces a replacement. Its values are redacted text.
 */
export interface Force {
  path: string;
  before: string;
  after: string;
  missing_from_configuration: boolean;
  location?: Location;
}
/**
 * A changed resource whose dependants orphanmap cannot speak for.
 */
export interface NotJudged {
  address: string;
  /**
   * The changed resource. An index into `resources`.
   */
  resource: number;
  reason: string;
  /**
   * The reason that a rules file gives for accepting it.
   */
  accepted?: string;
  /**
   * Their addresses.
   */
  dependants: string[];
}
/**
 * Why an input does not show everything.
 */
export interface PartialPlan {
  /**
   * Its label.
   */
  plan: string;
  reason:
    | "errored"
    | "targeted"
    | "refresh_only"
    | "deferred"
    | "trimmed"
    | "unknown_action"
    | "state_only"
    | "unreadable"
    | "limit"
    | "invoked_actions";
  message: string;
}
/**
 * Something worth knowing that fails no check.
 */
export interface Note {
  kind: "alternates" | "rules" | "repair" | "unowned" | "moved" | "assumption" | "input";
  /**
   * The resource's replacement has these fixes too.
   */
  repeats_fixes?: boolean;
  /**
   * Its subject. An index into `resources`.
   */
  resource?: number;
  message: string;
  fixes?: Fix[];
}
/**
 * How many children a replacement would orphan, or be blocked by.
 */
export interface Fragile {
  /**
   * A resource that the plan keeps. An index into `resources`.
   */
  resource: number;
  orphaned: number;
  blocked: number;
  /**
   * A limit cut the count short.
   */
  may_be_more?: boolean;
}
export interface Resource {
  address: string;
  /**
   * An index into `plans`.
   */
  plan: number;
  action: Action;
  location?: Location;
  /**
   * What the cloud calls an object that is deleted or replaced, unless that is secret.
   */
  name?: string;
  /**
   * The key of a deposed object.
   */
  deposed?: string;
  /**
   * Its previous address.
   */
  moved_from?: string;
  imported?: boolean;
  /**
   * The attributes that an update changes, or that force a replacement.
   */
  changed?: string[];
  tags_only?: boolean;
  /**
   * An update that leaves the object as it is.
   */
  state_only?: boolean;
  risks?: {
    attribute: string;
    label: string;
  }[];
  /**
   * The change that this one follows from.
   */
  because_of?: {
    /**
     * An index into `resources`.
     */
    resource: number;
    attribute?: string;
  };
  /**
   * Of a delete: the create that looks like the same object. An index into `resources`.
   */
  created_as?: number;
}
/**
 * A child that names its parent.
 */
export interface Link {
  /**
   * The parent. An index into `resources`.
   */
  parent: number;
  /**
   * The child. An index into `resources`.
   */
  child: number;
  attribute: string;
  /**
   * What the first matching rule says. Missing for an inferred link.
   */
  effect?: "deletes" | "detaches" | "blocks" | "none";
}
export interface Output {
  /**
   * An index into `plans`.
   */
  plan: number;
  name: string;
  action: Action;
  /**
   * If it is removed: the other plans that read it.
   */
  readers?: number[];
}
/**
 * A resource that changed outside Terraform.
 */
export interface Drift {
  /**
   * An index into `plans`.
   */
  plan: number;
  address: string;
  /**
   * An index into `resources`.
   */
  resource?: number;
  /**
   * Empty if it was deleted.
   */
  changed: string[];
  /**
   * The attributes in which the plan undoes it.
   */
  reverted?: string[];
}
export interface Check {
  /**
   * An index into `plans`.
   */
  plan: number;
  address: string;
  status: "fail" | "error" | "pass" | "unknown";
}
/**
 * An action that the apply runs.
 */
export interface Invoked {
  /**
   * An index into `plans`.
   */
  plan: number;
  address: string;
}
export interface Denied {
  /**
   * As it was given to `--deny`.
   */
  rule: string;
  address: string;
  /**
   * An index into `resources`.
   */
  resource: number;
}
/**
 * Only with `--baseline`.
 */
export interface SinceBaseline {
  /**
   * The addresses that change only in this plan.
   */
  added: string[];
  /**
   * Those that change only in the approved one.
   */
  removed: string[];
  /**
   * Those that change differently in the two.
   */
  changed: string[];
  departures?: Departure[];
  /**
   * Where both plans write a sensitive value.
   */
  not_compared?: string[];
}
export interface Departure {
  /**
   * An output's starts with `output.`.
   */
  address: string;
  plan: string;
  /**
   * An index into `resources`.
   */
  resource?: number;
  approved: Action;
  now: Action;
  /**
   * Items: What each plan leaves in it, as HCL. `null` is unset.
   */
  attributes: {
    path: string;
    approved: string | null;
    now: string | null;
  }[];
}
/**
 * Only with `--diffs`. All values are redacted.
 */
export interface Diffs {
  edits: Edit[];
  resources: {
    address: string;
    /**
     * An index into `resources`.
     */
    resource: number;
    changes: ValueChange[];
  }[];
  /**
   * What the cloud calls each of `resources`.
   */
  names: (string | null)[];
  /**
   * One for each of `outputs`.
   */
  outputs: {
    lines: Line[];
    changes: ValueChange[];
  }[];
  /**
   * The lines for each of `drift`.
   */
  drift: Line[][];
  /**
   * The messages of each of `checks`.
   */
  checks: string[][];
}
/**
 * What happens alike to some resources. An update can have a part in several.
 */
export interface Edit {
  resources: number[];
  attributes: string[];
  lines: Line[];
  remark?: string;
  /**
   * It only writes `{}` for `null`, or the like.
   */
  is_cosmetic?: boolean;
}
export interface Line {
  depth: number;
  mark: "same" | "added" | "removed" | "changed";
  text: string;
  forces_replacement?: boolean;
}
/**
 * One value, as HCL. The plain items of a list share a path.
 */
export interface ValueChange {
  path: string;
  before?: string;
  after?: string;
  is_sensitive?: boolean;
}
