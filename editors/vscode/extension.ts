// Starts `puz lsp` for .puz files.

import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("puz").get("path", "puz");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "puz" }));
  client = new LanguageClient("puz", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
