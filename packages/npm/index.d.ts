/// <reference lib="dom" />

import type { Report, Verdict } from "./report.js";

export type * from "./report.js";

/** The output of `terraform show -json`, as text, as bytes or parsed. */
export type PlanContent = string | ArrayBuffer | ArrayBufferView | object;

/** The name labels the plan in the report and in errors. */
export interface NamedPlan {
  name: string;
  content: PlanContent;
}

export type PlanInput = NamedPlan | PlanContent;

/** A saved plan's bytes, or a file of source with its path, such as `modules/net/main.tf`. */
export type SourceInput =
  ArrayBuffer | ArrayBufferView | { name: string; content: string | ArrayBuffer | ArrayBufferView };

export interface AnalyzeOptions {
  /** Addresses to treat as replaced too. */
  whatIf?: string | string[];
  /** The TOML text of your own rules files. */
  rules?: string | string[];
  /** Whether the report holds the redacted diffs. */
  diffs?: boolean;
  /** The approved plans, or a report with diffs, to compare with. */
  baseline?: PlanInput | PlanInput[];
  /** The saved plans, or the files of the root modules. The report then has locations and patches. */
  source?: SourceInput | SourceInput[];
}

/** Analyses the plans together, on the calling thread. Rejects with an `Error` that names the cause of bad input. */
export function analyze(plans: PlanInput | PlanInput[], options?: AnalyzeOptions): Promise<Report>;

export type View = "damage" | "changes" | "apply" | "diff" | "everything";
export type Theme = "light" | "dark";

/** None of them bubbles. */
export interface OrphanMapEventMap extends Omit<HTMLElementEventMap, "error"> {
  /** A plan or a report is on the screen. */
  loaded: CustomEvent<{ verdict: Verdict }>;
  /** `address` is null when nothing is selected any more. `plan` is null unless there are several. */
  selected: CustomEvent<{ address: string | null; plan: string | null }>;
  error: CustomEvent<{ message: string }>;
}

type Listener<Name extends keyof OrphanMapEventMap> = (this: OrphanMapElement, event: OrphanMapEventMap[Name]) => void;

/** `<orphan-map>`. Each property reflects the attribute of its name. */
export interface OrphanMapElement extends HTMLElement {
  /** The URL of a report or a plan. */
  src: string | null;
  view: View | null;
  /** The address of the resource to select. Among several plans, `ADDRESS in PLAN` says which. */
  selection: string | null;
  /** Without it, the element follows the page around it. */
  theme: Theme | null;
  readonly dataset: DOMStringMap & { readonly state?: "empty" | "loading" | "ready" | "error" };

  addEventListener<Name extends keyof OrphanMapEventMap>(
    name: Name,
    listener: Listener<Name>,
    options?: boolean | AddEventListenerOptions,
  ): void;
  addEventListener(...args: Parameters<EventTarget["addEventListener"]>): void;
  removeEventListener<Name extends keyof OrphanMapEventMap>(
    name: Name,
    listener: Listener<Name>,
    options?: boolean | EventListenerOptions,
  ): void;
  removeEventListener(...args: Parameters<EventTarget["removeEventListener"]>): void;
}

declare global {
  interface HTMLElementTagNameMap {
    "orphan-map": OrphanMapElement;
  }

  var orphanmap: { analyze: typeof analyze };
}
