// Cards glide from where they were to where they are. An element with `data-card` is the same card wherever it is.

const EASING = "cubic-bezier(.3, .7, .2, 1)";
const STILLNESS = matchMedia("(prefers-reduced-motion: reduce)");

export const isStill = () => STILLNESS.matches || document.hidden;

const cardsIn = (root) =>
  new Map([...root.querySelectorAll("[data-card]")].map((card) => [card.dataset.card, { card, box: card.getBoundingClientRect() }]));

function shifted(box, target) {
  const x = target.left + target.width / 2 - box.left - box.width / 2;
  const y = target.top + target.height / 2 - box.top - box.height / 2;
  return `translate(${x}px, ${y}px) scale(${Math.min(target.width / box.width, target.height / box.height)})`;
}

function arrive({ card, box }, origin, duration) {
  if (origin && Math.hypot(origin.left - box.left, origin.top - box.top) < 1) return;
  const start = origin ? { transform: shifted(box, origin), zIndex: 20 } : { transform: "rotateY(90deg)" };
  card.animate([start, { ...start, transform: "none" }], { duration, easing: EASING });
}

function leave({ card, box }, target, duration, order) {
  const copy = card.cloneNode(true);
  copy.removeAttribute("data-card");
  copy.setAttribute("aria-hidden", "true");
  copy.classList.add("leaving");
  Object.assign(copy.style, { left: `${box.left}px`, top: `${box.top}px`, fontSize: `${box.width}px` });
  document.body.append(copy);
  const path = [{ transform: "none" }, { opacity: 1, offset: 0.8 }, { transform: shifted(box, target), opacity: 0 }];
  copy.animate(path, { duration, delay: (order * duration) / 12, easing: "ease-in-out" }).onfinish = () => copy.remove();
}

/** Runs `change`. New cards come from the `data-anchor` called `source`, and vanished ones go to `sink`. */
export function glide(root, change, { ms, source, sink }) {
  if (isStill() || !ms) return change();
  const before = cardsIn(root);
  change();
  root.querySelectorAll("[data-card]").forEach((card) => card.getAnimations().forEach((motion) => motion.finish()));
  const after = cardsIn(root);
  const anchor = (name) => name && root.querySelector(`[data-anchor="${name}"]`)?.getBoundingClientRect();
  const [origin, target, duration] = [anchor(source), anchor(sink), Math.min(ms * 0.9, 520)];
  after.forEach((now, name) => arrive(now, before.get(name)?.box ?? origin, duration));
  if (target) [...before].filter(([name]) => !after.has(name)).forEach(([, was], order) => leave(was, target, duration, order));
}
