/** The settings, with those that a project must not decide read from the user's own. */

import { workspace } from "vscode";

/** Machine scope alone is not enough: `get` also sees a workspace's `"tieout.assist": {"enabled": true}`. */
export function userSetting<T>(name: string): T | undefined {
  const setting = workspace.getConfiguration("tieout").inspect<T>(name);
  return setting?.globalValue ?? setting?.defaultValue;
}

export function serverSettings() {
  const assistNames = Object.keys(workspace.getConfiguration("tieout").inspect<object>("assist")?.defaultValue ?? {});
  return {
    inlayHints: workspace.getConfiguration("tieout").get("inlayHints", false),
    markVerified: workspace.getConfiguration("tieout").get("markVerified", true),
    fixOnSave: userSetting<boolean>("fixOnSave"),
    assist: Object.fromEntries(assistNames.map((name) => [name, userSetting(`assist.${name}`)])),
  };
}
