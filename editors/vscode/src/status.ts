// The status-bar item: the active plan's progress and finish, in the server's words.
import * as vscode from "vscode";

import { activePlan } from "./documents";
import type { Server } from "./server";

/** The finish needs the whole schedule, so it is asked for once typing pauses. */
const PAUSE_MS = 300;

interface Status {
  text: string;
  tooltip: string;
}

export function registerStatus(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem("plan.status", vscode.StatusBarAlignment.Left);
  item.name = "Plan";
  let timer: NodeJS.Timeout | undefined;
  let latest = 0;

  function show(icon: string, { text, tooltip }: Status, command: string): void {
    Object.assign(item, { text: `$(${icon}) ${text}`, tooltip, command }).show();
  }

  async function update(): Promise<void> {
    const turn = ++latest;
    const uri = activePlan()?.document.uri.toString();
    const client = uri === undefined ? undefined : await server.client();
    const status = await client?.sendRequest<Status | null>("plan/status", { uri }).catch(() => null);
    if (turn !== latest) {
      return;
    }
    if (status) {
      show("checklist", status, "plan.view");
    } else if (uri !== undefined && !client) {
      show("warning", { text: "Plan", tooltip: "plan-lsp is not running. Click to start it." }, "plan.restart");
    } else {
      item.hide();
    }
  }

  function updateSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(() => void update(), PAUSE_MS);
  }

  context.subscriptions.push(
    item,
    { dispose: () => clearTimeout(timer) },
    server.onDidChange(updateSoon),
    vscode.window.onDidChangeActiveTextEditor(updateSoon),
    vscode.workspace.onDidOpenTextDocument(updateSoon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document === vscode.window.activeTextEditor?.document) {
        updateSoon();
      }
    }),
  );
  updateSoon();
}
