// Going on without someone who has gone. The server says when that is allowed.
import { confirmed } from "../common/dialogs.js";
import { h } from "../common/dom.js";
import { listed } from "../common/words.js";

const WARNING = "This game ends with no result, and another is offered. To finish it, let a bot play on instead.";

/** Several names would not fit, and the screen says who is waited for. */
const whom = (absent) => (absent.length > 1 ? "them" : absent[0]);

export const goOnButton = ({ may_go_on_without: absent }, onclick) =>
  absent && h("button", { onclick }, h("span", {}, absent.length ? `Go on without ${whom(absent)}` : "Go on with bots"));

/** In a game it is the last resort, since it throws that game away. */
export function startAgainButton({ status, may_go_on_without: absent }, connection, reporting) {
  const goOn = async () => (await confirmed(`Start again without ${listed(absent)}?`, WARNING, "Start again")) && connection.goOn();
  return status === "playing" && absent?.length > 0 && h("button.danger", { onclick: reporting(goOn) }, h("span", {}, `Start again without ${whom(absent)}`));
}
