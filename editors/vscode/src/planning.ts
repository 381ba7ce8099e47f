// The palette's way to the server's model commands, and the prompts that the protocol lacks.
import * as vscode from "vscode";
import type { ExecuteCommandSignature, LanguageClient } from "vscode-languageclient/node";

import { atCursor } from "./documents";

interface Wishes {
  instruction?: string;
  parts?: number;
}

const SERVER_COMMANDS = {
  "plan.cursor.split": "plan.splitTask",
  "plan.cursor.expand": "plan.expandTask",
  "plan.cursor.revise": "plan.revisePlan",
  "plan.cursor.review": "plan.reviewPlan",
  "plan.cursor.draft": "plan.draftPlan",
};

async function askHowToSplit(): Promise<Wishes | undefined> {
  const prompt = "A number of parts, or an instruction. Leave it empty to let the planner choose.";
  const answer = (await vscode.window.showInputBox({ title: "Split Task", prompt, ignoreFocusOut: true }))?.trim();
  if (answer === undefined) {
    return undefined;
  }
  return /^\d+$/.test(answer) ? { parts: Number(answer) } : { instruction: answer };
}

/** Middleware: a revision needs the user's words, whether it came from the palette or from a code action. */
export async function askForRevision(command: string, args: Wishes[], next: ExecuteCommandSignature): Promise<unknown> {
  if (command !== "plan.revisePlan" || args[0]?.instruction) {
    return next(command, args);
  }
  const options = { title: "Revise Plan", prompt: "What should change?", ignoreFocusOut: true };
  const instruction = (await vscode.window.showInputBox(options))?.trim();
  return instruction ? next(command, [{ ...args[0], instruction }]) : undefined;
}

export function registerPlanning(
  context: vscode.ExtensionContext,
  getClient: () => Promise<LanguageClient | undefined>,
): void {
  async function send(command: string): Promise<void> {
    const target = atCursor();
    const wishes = command === "plan.splitTask" ? await askHowToSplit() : {};
    if (!wishes) {
      return;
    }
    if (!(await getClient())) {
      throw new Error('plan-lsp is not running. Try "Plan: Restart Server".');
    }
    await vscode.commands.executeCommand(command, { ...target, ...wishes });
  }

  for (const [name, command] of Object.entries(SERVER_COMMANDS)) {
    context.subscriptions.push(vscode.commands.registerCommand(name, () => send(command)));
  }
}
