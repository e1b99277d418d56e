// Going on without someone who has gone. The server says when that is allowed.
import { confirmed } from "../common/dialogs.js";
import { h, update } from "../common/dom.js";
import { reportingTo } from "../common/shell.js";
import { listed } from "../common/words.js";

const offer = (absent) => (absent.length ? `Go on without ${listed(absent)}` : "Go on with bots");

/** Several names would not fit, and the screen says who is waited for. */
export const goOnButton = ({ may_go_on_without: absent }, onclick) =>
  absent && h("button", { onclick }, h("span", {}, offer(absent.length > 1 ? ["them"] : absent)));

/** It floats over the game, so that no card moves when it comes. */
export function stalledGame(connection) {
  const [button, problem] = [h("p.buttons"), h("p.problem", { role: "alert" })];
  const element = h("div.summons", { role: "status", hidden: true }, button, problem);

  async function goOn(absent) {
    const warning = "This game ends with no result, and another is offered. They can sit down again with the table's link.";
    if (await confirmed(`${offer(absent)}?`, warning, "Go on")) await connection.goOn();
  }

  function draw(table) {
    element.hidden = table.status !== "playing" || !table.may_go_on_without;
    update(button, !element.hidden && goOnButton(table, reportingTo(problem)(() => goOn(table.may_go_on_without))));
    if (element.hidden) update(problem);
  }

  return { element, draw };
}
