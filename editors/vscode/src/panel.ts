// The graph page beside the editor. The server supplies the page and all that it shows; this passes messages on.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { atCursor } from "./documents";

const MESSAGE = "plan/view/message";

type GetClient = () => Promise<LanguageClient | undefined>;

interface Message {
  type: string;
  line?: number;
  number?: number;
}

class Panel {
  private readonly panel: vscode.WebviewPanel;
  private readonly uri: string;
  private client: LanguageClient | undefined;

  constructor(
    private readonly document: vscode.TextDocument,
    onClose: () => void,
  ) {
    this.uri = document.uri.toString();
    const title = `Graph of ${document.uri.path.split("/").at(-1)}`;
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("plan.view", title, place, { retainContextWhenHidden: true });
    this.panel.webview.onDidReceiveMessage((message: Message) => this.fromPage(message));
    this.panel.onDidDispose(() => {
      onClose();
      this.notify("plan/view/close");
    });
  }

  show(): void {
    this.panel.reveal();
  }

  dispose(): void {
    this.panel.dispose();
  }

  /** Loads the page from this client's server, unless it is from there already. */
  async attach(client: LanguageClient): Promise<void> {
    if (client === this.client) {
      return;
    }
    this.client = client;
    const { folder } = await client.sendRequest<{ folder: string }>("plan/view/open", { uri: this.uri });
    const [root, { webview }] = [vscode.Uri.file(folder), this.panel];
    const page = await vscode.workspace.fs.readFile(vscode.Uri.joinPath(root, "index.html"));
    this.panel.iconPath = vscode.Uri.joinPath(root, "icon.svg");
    const own = webview.cspSource;
    const policy = `default-src 'none'; script-src ${own}; style-src ${own}; img-src ${own}; form-action 'none'`;
    const head = `<head><base href="${webview.asWebviewUri(root).toString()}/">
      <meta http-equiv="Content-Security-Policy" content="${policy}"><!-- ${Date.now()}: the same text would not reload -->`;
    webview.options = { enableScripts: true, enableForms: true, localResourceRoots: [root] };
    webview.html = new TextDecoder().decode(page).replace("<head>", () => head);
  }

  async fromServer(message: Message): Promise<void> {
    if (message.type !== "reveal") {
      await this.panel.webview.postMessage(message);
      return;
    }
    const editor = this.editor();
    const start = new vscode.Position(message.line ?? 0, 0);
    if (editor) {
      editor.selection = new vscode.Selection(start, start);
      editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }

  private async fromPage(message: Message): Promise<void> {
    try {
      if (message.type === "run") {
        await vscode.commands.executeCommand("plan.run", { uri: this.uri });
      } else if (message.type === "undo" || message.type === "redo") {
        await this.step(message.type);
        this.answer(message, "");
      } else if (this.client?.isRunning()) {
        this.notify(MESSAGE, message);
      } else {
        throw new Error('plan-lsp is not running. Try "Plan: Restart Server".');
      }
    } catch (error) {
      this.answer(message, error instanceof Error ? error.message : String(error));
    }
  }

  /** The history is the editor's, and its commands act on the editor that has the focus. */
  private async step(command: "undo" | "redo"): Promise<void> {
    await vscode.window.showTextDocument(this.document, this.editor()?.viewColumn ?? vscode.ViewColumn.Beside);
    await vscode.commands.executeCommand(command);
    this.panel.reveal();
  }

  private answer({ number }: Message, refusal: string): void {
    void this.panel.webview.postMessage({ type: "notice", number, text: refusal, refused: refusal !== "" });
  }

  private editor(): vscode.TextEditor | undefined {
    return vscode.window.visibleTextEditors.find((editor) => editor.document === this.document);
  }

  private notify(method: string, message?: Message): void {
    if (this.client?.isRunning()) {
      void this.client.sendNotification(method, { uri: this.uri, message });
    }
  }
}

export function registerPanel(context: vscode.ExtensionContext, getClient: GetClient): void {
  const panels = new Map<string, Panel>();
  const heard = new WeakSet<LanguageClient>();

  async function attach(panel: Panel): Promise<void> {
    const client = await getClient();
    if (!client) {
      throw new Error('plan-lsp is not running. Try "Plan: Restart Server".');
    }
    if (!heard.has(client)) {
      heard.add(client);
      client.onNotification(MESSAGE, ({ uri, message }: { uri: string; message: Message }) =>
        panels.get(uri)?.fromServer(message),
      );
      // A restart makes a new client, whose server knows nothing of the panels.
      client.onDidChangeState(() => client.isRunning() || setTimeout(reattach));
    }
    await panel.attach(client);
  }

  function reattach(): void {
    for (const panel of panels.values()) {
      attach(panel).catch(() => panel.dispose());
    }
  }

  /** The editor's title bar passes a Uri. */
  async function open(from?: vscode.Uri): Promise<void> {
    const uri = from instanceof vscode.Uri ? from.toString() : atCursor().uri;
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    panels.get(uri)?.show();
    const panel = panels.get(uri) ?? new Panel(document, () => panels.delete(uri));
    panels.set(uri, panel);
    try {
      await attach(panel);
    } catch (error) {
      panel.dispose();
      throw error;
    }
  }

  context.subscriptions.push(
    vscode.commands.registerCommand("plan.view", open),
    vscode.workspace.onDidCloseTextDocument((document) => panels.get(document.uri.toString())?.dispose()),
  );
}
