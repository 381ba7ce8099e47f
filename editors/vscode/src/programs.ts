// Finds programs. None is ever taken from a repository merely because it was opened.
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";

/** Not the workspace: Python and version managers read the current folder to decide what to run. */
export const NEUTRAL_FOLDER = homedir();

function executable(file: string): string | undefined {
  const name = WINDOWS && !path.extname(file) ? `${file}.exe` : file;
  try {
    accessSync(name, constants.X_OK);
    return statSync(name).isFile() ? name : undefined;
  } catch {
    return undefined;
  }
}

function isUntrusted(folder: string): boolean {
  return !vscode.workspace.isTrusted && vscode.workspace.getWorkspaceFolder(vscode.Uri.file(folder)) !== undefined;
}

export function onPath(name: string): string | undefined {
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !isUntrusted(folder))
    .map((folder) => executable(path.join(folder, name)))
    .find(Boolean);
}

export function fromSetting(setting: string): string {
  const file = setting.replace(/^~(?=[/\\])/, homedir);
  const found = path.isAbsolute(file) && executable(file);
  if (!found) {
    throw new Error(`The setting plan.serverPath must be the absolute path of plan-lsp, and "${setting}" is not.`);
  }
  return found;
}

export function inEnvironment(environment: string, name: string): string | undefined {
  return executable(path.join(environment, WINDOWS ? "Scripts" : "bin", name));
}

export function beside(program: string, name: string): string | undefined {
  return executable(path.join(path.dirname(realpathSync(program)), name));
}
