// The dialog for an export. It says beforehand what the file will hold, and what it will lack.

import { encoded, request } from "../api.js";
import { byId, counted, download, html, notice, show } from "../dom.js";
import { isOpen } from "./sheet.js";

/** Gives the function that opens it. */
export function exportDialog(sheet, outbox) {
  const [dialog, form, problems, submit] = ["dialog", "form", "problems", "submit"].map((name) =>
    byId(`export-${name}`),
  );

  function warnings() {
    const name = (iri) => sheet.tags[iri].tag;
    const clashes = sheet.rows
      .filter((row) => row.clash)
      .map((row) => html("span", {}, `${name(row.source)} → ${name(row.target)}: ${row.clash}.`));
    return [
      outbox.waiting.length && notice(`It will lack ${counted(outbox.waiting.length, "unsaved change")}.`, "warning"),
      clashes.length && notice([`It will leave out ${counted(clashes.length, "accepted pair")}:`, clashes], "warning"),
    ];
  }

  byId("export-cancel").addEventListener("click", () => dialog.close());
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    show(problems, warnings(), notice("Writing the file…", "busy"));
    try {
      const response = await request(`api/export?${encoded(Object.fromEntries(new FormData(form)))}`);
      download(await response.blob(), response.headers.get("content-disposition").split('"')[1]);
      dialog.close();
    } catch (error) {
      show(problems, warnings(), notice(`Nothing was exported. ${error.message}`, "error"));
    }
    submit.disabled = false;
  });

  return async () => {
    await outbox.catchUp();
    const proposals = sheet.rows.filter((row) => row.status === "proposed" && !sheet.tags[row.source].is_head);
    byId("export-decided").textContent = counted(sheet.rows.filter((row) => !isOpen(row)).length, "decision");
    byId("export-proposed").textContent = counted(proposals.length, "proposal");
    show(problems, warnings());
    dialog.showModal();
  };
}
