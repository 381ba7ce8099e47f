// Which documents are plans.
import * as vscode from "vscode";

import { markdownGlobs } from "./settings";

const MARKDOWN_GLOBS = [
  "**/*.plan.md",
  "**/specs/*/tasks.md",
  "**/specs/*/spec.md",
  "**/.kiro/specs/*/requirements.md",
  "**/openspec/changes/*/tasks.md",
];

/** The argument of a command. Lines count from 0. */
export interface Target {
  uri: string;
  line?: number;
}

/** A user's glob matches at any depth, as the built-in ones do. */
function anywhere(glob: string): string {
  return /^(\*\*)?\//.test(glob) ? glob : `**/${glob.replace(/^\.\//, "")}`;
}

export function selector(): { language: string; scheme: string; pattern?: string }[] {
  const globs = [...MARKDOWN_GLOBS, ...markdownGlobs().map(anywhere)];
  return [
    { language: "plan", scheme: "file" },
    { language: "plan", scheme: "untitled" },
    ...globs.map((pattern) => ({ language: "markdown", scheme: "file", pattern })),
  ];
}

export function isPlan(document: vscode.TextDocument): boolean {
  return vscode.languages.match(selector(), document) > 0;
}

export function activePlan(): vscode.TextEditor | undefined {
  const editor = vscode.window.activeTextEditor;
  return editor && isPlan(editor.document) ? editor : undefined;
}

export function atCursor(): Target {
  const editor = activePlan();
  if (!editor) {
    throw new Error("Open a plan first.");
  }
  return { uri: editor.document.uri.toString(), line: editor.selection.active.line };
}
