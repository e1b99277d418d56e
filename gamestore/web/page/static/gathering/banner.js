// Shows a table's notices one at a time. It floats over the masthead, so it is always in view and no card moves when it comes.
import { h, update } from "../common/dom.js";
import { reportingTo } from "../common/shell.js";
import { noticesOf, returned } from "./notices.js";

const PASSING_MS = 8000;

export function banner(connection, first) {
  const [text, buttons, problem] = [h("p", { role: "status" }), h("p.buttons"), h("p.problem", { role: "alert" })];
  const element = h("section.banner", { "aria-label": "Seats", hidden: true }, h("div", {}, text, problem), buttons);
  const reporting = reportingTo(problem);
  const closed = new Set(first.returns.map((one) => returned(one).key));
  let [table, shown] = [null, null];

  function close(key) {
    closed.add(key);
    draw();
  }

  const buttonsOf = ({ key, actions = [], stays }) => [
    actions.map(([label, action, selector = "button.primary"]) => h(selector, { onclick: reporting(action) }, label)),
    !stays && h("button.quiet", { onclick: () => close(key), "aria-label": "Close this notice" }, "×"),
  ];

  function draw(latest = table) {
    table = latest;
    const notices = noticesOf(table, connection);
    // What was closed is told again if it happens again.
    [...closed].filter((key) => !notices.some((one) => one.key === key)).forEach((key) => closed.delete(key));
    const notice = notices.find(({ key }) => !closed.has(key));
    if (notice?.key !== shown?.key) {
      update(problem);
      if (notice?.passes) setTimeout(close, PASSING_MS, notice.key);
    }
    shown = notice;
    element.hidden = !notice;
    update(text, notice?.text);
    update(buttons, notice && buttonsOf(notice));
  }

  return { element, draw };
}
