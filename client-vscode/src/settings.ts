/** The settings, with those that a project must not decide read from the user's own. */

import { commands, env, workspace } from "vscode";

/** Machine scope alone is not enough: `get` also sees a workspace's `"tieout.assist": {"enabled": true}`. */
export function userSetting<T>(name: string): T | undefined {
  const setting = workspace.getConfiguration("tieout").inspect<T>(name);
  return setting?.globalValue ?? setting?.defaultValue;
}

/** In a remote window, machine-scoped settings are not on the User tab. */
export async function openUserSettings(query: string): Promise<void> {
  await commands.executeCommand(`workbench.action.open${env.remoteName ? "Remote" : ""}Settings`, { query });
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
