/** The model's key. Each provider has its own, so that switching never sends one's key to the other. */

import { window, type SecretStorage } from "vscode";
import { openUserSettings, userSetting } from "./settings";

const provider = () => userSetting<string>("assist.provider");
const secretName = () => `apiKey.${provider()}`;

export async function keyEnvironment(secrets: SecretStorage): Promise<NodeJS.ProcessEnv> {
  // Reading a secret can prompt for the keychain, which those who use no model should never see.
  const key = userSetting("assist.enabled") ? await secrets.get(secretName()) : undefined;
  return key ? { TIEOUT_API_KEY: key } : {};
}

export async function setApiKey(secrets: SecretStorage): Promise<void> {
  const key = await window.showInputBox({
    title: `API key for ${provider()}`,
    prompt: "It is kept in VS Code's secret storage, never in a settings file.",
    password: true,
    ignoreFocusOut: true,
  });
  if (!key?.trim()) return;
  await secrets.store(secretName(), key.trim());
  if (userSetting("assist.enabled")) return;
  if (await window.showInformationMessage("The key is stored. Model assistance is still off.", "Open Settings")) {
    await openUserSettings("tieout.assist");
  }
}

export async function clearApiKey(secrets: SecretStorage): Promise<void> {
  await secrets.delete(secretName());
  void window.showInformationMessage(`No API key is stored for ${provider()} now.`);
}
