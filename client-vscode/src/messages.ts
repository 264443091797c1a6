/** Wording shared by notifications and lists. */

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** Notifications turn `[text](command:…)` into a link and lists turn `$(name)` into an icon; a user's text stays text. */
export function plain(text: string): string {
  return text.replaceAll("](", "]\u200b(").replaceAll("$(", "$\u200b(");
}

export function reason(error: unknown): string {
  return plain(error instanceof Error ? error.message : String(error));
}
