// Model keys in the editor's secret storage. They reach the server as the provider's usual variables.
import * as vscode from "vscode";

const SECRET = "keys";
const USUAL = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY", "MISTRAL_API_KEY", "OPENROUTER_API_KEY"];
const OTHER = "Another variable…";

export async function storedKeys(secrets: vscode.SecretStorage): Promise<Record<string, string>> {
  return JSON.parse((await secrets.get(SECRET)) ?? "{}") as Record<string, string>;
}

async function askForVariable(): Promise<string | undefined> {
  const title = "The variable that your provider reads its key from";
  const picked = await vscode.window.showQuickPick([...USUAL, OTHER], { title, ignoreFocusOut: true });
  if (picked !== OTHER) {
    return picked;
  }
  const validateInput = (name: string) => (/^[A-Z][A-Z0-9_]*$/.test(name) ? null : "Write it like GROQ_API_KEY.");
  return vscode.window.showInputBox({ title, validateInput, ignoreFocusOut: true });
}

async function storeKey(secrets: vscode.SecretStorage): Promise<void> {
  const variable = await askForVariable();
  const key = variable && (await vscode.window.showInputBox({ title: variable, password: true, ignoreFocusOut: true }));
  if (variable && key?.trim()) {
    await secrets.store(SECRET, JSON.stringify({ ...(await storedKeys(secrets)), [variable]: key.trim() }));
  }
}

export function registerKeys({ secrets, subscriptions }: vscode.ExtensionContext): void {
  subscriptions.push(
    vscode.commands.registerCommand("plan.setKey", () => storeKey(secrets)),
    vscode.commands.registerCommand("plan.forgetKeys", () => secrets.delete(SECRET)),
  );
}
