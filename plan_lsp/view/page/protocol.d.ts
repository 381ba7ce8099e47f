// What the page is sent (frames.py, details.py). What it may say is in messages.py.
export interface Box { x: number; y: number; width: number; height: number }
export interface Problem { severity: string; message: string; line: number }
export interface Link { key: string; title: string; isWritten: boolean }

export interface Heading {
  title: string;
  description: string;
  request: string;
  progress: { done: number; tasks: number; text: string };
  owners: string[];
  states: Record<string, string>;
  problems: Problem[];
}

export interface Field {
  name: string;
  values: string[];
  meaning: string;
  choices: string[];
  long: boolean;
  repeats: boolean;
  shown: boolean;
}

export interface Details {
  key: string;
  title: string;
  summary: string;
  isOpenTask: boolean;
  problems: Problem[];
  fields: Field[];
  needs: Link[];
  dependants: Link[];
  candidates: Link[];
  upstream: string[];
  downstream: string[];
}

export interface Frame {
  type: "frame";
  version: number;
  tab: string;
  direction: string;
  isPart: boolean;
  isSettled: boolean;
  isFresh: boolean;
  changed: Record<string, string>;
  removed: string[];
  bounds: Box;
  heading: Heading;
  notes: string[];
  details: Details | null;
  matches: string[] | null;
  matchCount: number;
}

export interface Notice { type: "notice"; text: string; refused: boolean; number?: number; version?: number }
export type Incoming = Frame | Notice;
export type Outgoing = { type: string } & Record<string, unknown>;

declare global {
  const acquireVsCodeApi: undefined | (() => { postMessage(message: unknown): void });
}
