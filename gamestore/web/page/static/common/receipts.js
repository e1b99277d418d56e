// The server's signed word for each game that ended in this browser, kept in case of a dispute.
import { get } from "./api.js";
import { h } from "./dom.js";
import { receipts } from "./memory.js";

/** The first one stays. `shown` is the plain receipt that the game ended with, and is kept too if the note is for another. */
export async function keepReceipt(id, shown = "") {
  if (receipts.find(id)?.isSigned) return;
  const signed = await get(`/games/${id}/receipt`).catch(() => null);
  const kept = receipts.find(id);
  if (kept?.isSigned) return;
  const note = signed ? `# ${signed.signer}\n${signed.note}` : "";
  const plain = kept?.text ?? (shown && `${shown}\n`);
  const text = note.includes(plain) ? note : note + plain;
  if (text) receipts.put({ id, text, isSigned: Boolean(signed) });
}

function save(kept, name) {
  const file = new Blob(kept.map(({ text }) => text), { type: "text/plain;charset=utf-8" });
  h("a", { href: URL.createObjectURL(file), download: name }).click();
}

export function receiptButton(id, shown) {
  keepReceipt(id, shown);
  async function onclick() {
    await keepReceipt(id, shown);
    save([receipts.find(id) ?? { text: `${shown}\n` }], `${id}-receipt.txt`);
  }
  return h("button", { onclick, title: "The server's signed word for this result" }, "Receipt");
}

export const allReceiptsButton = () =>
  receipts.all().length > 0 && h("button.quiet", { onclick: () => save(receipts.all(), "receipts.txt") }, "Save your receipts");
