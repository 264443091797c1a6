/** The settings, with those that a project must not decide read from the user's own. */

import { workspace } from "vscode";

const ASSIST = [
  "enabled",
  "provider",
  "model",
  "endpoint",
  "temperature",
  "timeout",
  "maxOutputTokens",
  "retries",
  "concurrency",
  "severity",
];

/** Machine scope alone is not enough: `get` also sees a workspace's `"tieout.assist": {"enabled": true}`. */
export function userSetting<T>(name: string): T | undefined {
  const setting = workspace.getConfiguration("tieout").inspect<T>(name);
  return setting?.globalValue ?? setting?.defaultValue;
}

export function marksVerified(): boolean {
  return workspace.getConfiguration("tieout").get("markVerified", true);
}

export function serverSettings() {
  const assist = ASSIST.map((name) => [name, userSetting(`assist.${name}`)] as const);
  return {
    inlayHints: workspace.getConfiguration("tieout").get("inlayHints", false),
    markVerified: marksVerified(),
    fixOnSave: userSetting<boolean>("fixOnSave"),
    // What is left empty takes the server's default.
    assist: Object.fromEntries(assist.filter(([, value]) => value !== null && value !== "")),
  };
}
