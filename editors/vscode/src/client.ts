// The language client, and what it does beyond the protocol.
import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";

import { selector } from "./documents";
import { askForRevision } from "./planning";
import { NEUTRAL_FOLDER } from "./programs";
import { initializationOptions } from "./settings";

/** The server offers an action that needs one of these only to a client that lists it. */
const CLIENT_COMMANDS = ["plan.revisePlan", "plan.run", "plan.runTask", "plan.showReferences"];

class PlanClient extends lsp.LanguageClient {
  protected override fillInitializeParams(params: lsp.InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { commands: CLIENT_COMMANDS };
  }
}

export function createClient(
  command: string,
  keys: Record<string, string>,
  outputChannel: vscode.LogOutputChannel,
): lsp.LanguageClient {
  const server = { command, options: { cwd: NEUTRAL_FOLDER, env: { ...process.env, ...keys } } };
  return new PlanClient("plan", "Plan", server, {
    documentSelector: selector(),
    initializationOptions: initializationOptions(),
    outputChannel,
    middleware: { executeCommand: askForRevision },
  });
}

export interface References {
  uri: string;
  position: lsp.Position;
  locations: lsp.Location[];
}

export async function showReferences(client: lsp.LanguageClient, found: References): Promise<void> {
  const convert = client.protocol2CodeConverter;
  await vscode.commands.executeCommand(
    "editor.action.showReferences",
    convert.asUri(found.uri),
    convert.asPosition(found.position),
    found.locations.map((location) => convert.asLocation(location)),
  );
}
