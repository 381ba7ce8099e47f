// The life of the server: found, installed, started and stopped, one step at a time.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";

import { BundledServer } from "./bundled";
import { createClient } from "./client";
import { storedKeys } from "./keys";
import { fromSetting, onPath } from "./programs";
import { serverPath } from "./settings";

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly bundled: BundledServer;
  /** Undefined until a plan is opened. It settles to undefined if there is no server to be had. */
  private current?: Promise<LanguageClient | undefined>;

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly log: vscode.LogOutputChannel,
  ) {
    this.bundled = new BundledServer(context, log);
  }

  /** By the setting, then on PATH, then the bundled one. */
  program(): string | undefined {
    const setting = serverPath();
    return setting ? fromSetting(setting) : (onPath("plan-lsp") ?? this.bundled.program());
  }

  /** Starts the server at the first call. */
  async client(): Promise<LanguageClient | undefined> {
    const client = await (this.current ?? this.restart());
    return client?.isRunning() ? client : undefined;
  }

  /** `meanwhile` runs while no server does. */
  restart(meanwhile?: () => Promise<void>): Promise<LanguageClient | undefined> {
    this.current = this.stop()
      .then(meanwhile)
      .then(() => this.start())
      .catch((error: Error) => void this.report(error));
    this.changed.fire();
    return this.current;
  }

  restartIfStarted(): void {
    if (this.current) {
      void this.restart();
    }
  }

  async stop(): Promise<void> {
    const client = await this.current;
    await client?.dispose().catch((error: Error) => this.log.warn(error.message));
  }

  async offerInstall(reason = ""): Promise<void> {
    const parts = await this.bundled.ask(reason);
    if (parts) {
      await this.restart(() => this.bundled.install(parts));
    }
  }

  private async start(): Promise<LanguageClient | undefined> {
    const program = this.program();
    if (!program) {
      void this.offerInstall("plan-lsp is not on PATH. ");
      return undefined;
    }
    this.log.info(`Starting ${program}`);
    const client = createClient(program, await storedKeys(this.context.secrets), this.log);
    await client.start();
    client.onDidChangeState(() => this.changed.fire());
    return client;
  }

  private async report(error: Error): Promise<void> {
    this.log.error(error.message);
    if (await vscode.window.showErrorMessage(error.message, "Show Output")) {
      this.log.show();
    }
  }
}
