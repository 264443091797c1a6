/** The dots under verified figures. */

import { DecorationRangeBehavior, Disposable, Range, ThemeColor, window } from "vscode";
import type { Reports } from "./reports";

export function markVerified(reports: Reports): Disposable {
  const dots = window.createTextEditorDecorationType({
    borderColor: new ThemeColor("tieout.verifiedUnderline"),
    borderStyle: "dotted",
    borderWidth: "0 0 2px 0",
    rangeBehavior: DecorationRangeBehavior.ClosedClosed,
  });
  const update = () => {
    for (const editor of window.visibleTextEditors) {
      const status = reports.statusOf(editor.document);
      // The ranges of an older text would land on the wrong words; the editor moves the present marks itself.
      if (status && status.version !== editor.document.version) continue;
      const ranges = status?.verifiedRanges ?? [];
      editor.setDecorations(
        dots,
        ranges.map(({ start, end }) => new Range(start.line, start.character, end.line, end.character)),
      );
    }
  };
  return Disposable.from(dots, reports.onChange(update));
}
