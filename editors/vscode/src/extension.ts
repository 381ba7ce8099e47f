// The entry point. The extension holds no plan logic: it starts the server and gives it a face.
import * as vscode from "vscode";

import { type References, showReferences } from "./client";
import { activePlan, isPlan } from "./documents";
import { registerKeys } from "./keys";
import { registerPanel } from "./panel";
import { registerPlanning } from "./planning";
import { registerRunning } from "./running";
import { Server } from "./server";
import { needsRestart } from "./settings";
import { registerStatus } from "./status";

let stop: (() => Promise<void>) | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Plan", { log: true });
  const server = new Server(context, log);
  const getClient = () => server.client();
  stop = () => server.stop();

  /** Any Markdown file activates the extension, but only a plan starts the server. */
  function follow(): void {
    void vscode.commands.executeCommand("setContext", "plan.isActive", activePlan() !== undefined);
    if (vscode.workspace.textDocuments.some(isPlan)) {
      void getClient();
    }
  }

  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("plan.restart", async () => void (await server.restart())),
    vscode.commands.registerCommand("plan.installServer", () => server.offerInstall()),
    vscode.commands.registerCommand("plan.showOutput", () => log.show()),
    vscode.commands.registerCommand("plan.showReferences", async (found: References) => {
      const client = await getClient();
      return client && showReferences(client, found);
    }),
    vscode.window.onDidChangeActiveTextEditor(follow),
    vscode.workspace.onDidOpenTextDocument(follow),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (needsRestart(change)) {
        server.restartIfStarted();
        follow();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfStarted()), // more of PATH counts now
    context.secrets.onDidChange(() => server.restartIfStarted()),
  );
  registerKeys(context);
  registerPanel(context, getClient);
  registerPlanning(context, getClient);
  registerRunning(context, server);
  registerStatus(context, server);
  follow();
}

export async function deactivate(): Promise<void> {
  await stop?.();
}
