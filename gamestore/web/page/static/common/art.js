// Every picture, on a 64 by 64 grid.
import { svg } from "./dom.js";

const DRAWINGS = {
  bull: [
    "M22 23C11 24 2 17 4 3c4 8 10 11 20 11zM42 23c11 1 20-6 18-20-4 8-10 11-20 11z",
    "M19 26c-5-2-11 0-14 4 5 4 11 4 15 2zM45 26c5-2 11 0 14 4-5 4-11 4-15 2z",
    "M22 14q10-4 20 0c4 4 5 12 3 19l-3 11c4 4 4 11 0 14-4 3-16 3-20 0-4-3-4-10 0-14l-3-11c-2-7-1-15 3-19z" +
      "M22 27l7 4-1 3c-4 0-6-3-6-7zM42 27l-7 4 1 3c4 0 6-3 6-7z" +
      "M27 49a2.4 3 0 1 0 .01 0zM37 49a2.4 3 0 1 0 .01 0zM24 45q8-4 16 0-8-1.5-16 0z",
  ],
  R: ["M32 58C14 44 4 34 4 22 4 6 26 2 32 18 38 2 60 6 60 22c0 12-10 22-28 36z"],
  G: ["M32 3l19 25h-8l15 21H37v12H27V49H6l15-21h-8z"],
  O: ["M32 2l7 13 14-4-4 14 13 7-13 7 4 14-14-4-7 13-7-13-14 4 4-14-13-7 13-7-4-14 14 4z"],
  P: ["M32 2q10 18 26 30Q42 44 32 62 22 44 6 32 22 20 32 2z"],
  bot: ["M29 6h6v10h13q8 0 8 8v24q0 8-8 8H16q-8 0-8-8V24q0-8 8-8h13zM22 26a6 6 0 1 0 .01 0zM42 26a6 6 0 1 0 .01 0zM22 44v5h20v-5z"],
  crown: ["M4 16l15 14L32 8l13 22 15-14-6 32H10zM10 52h44v6H10z"],
  tick: ["M4 35l8-8 13 13 27-28 8 8-35 36z"],
  cross: ["M8 16l8-8 16 16L48 8l8 8-16 16 16 16-8 8-16-16-16 16-8-8 16-16z"],
  warning: ["M32 4l30 54H2zM29 22v19h6V22zM29 46v6h6v-6z"],
  timer: ["M12 4h40v8q0 12-13 20 13 8 13 20v8H12v-8q0-12 13-20-13-8-13-20zM20 11q0 9 12 16 12-7 12-16z"],
  play: ["M16 8l40 24-40 24z"],
  pause: ["M13 9h14v46H13zM37 9h14v46H37z"],
  back: ["M40 6l8 8-18 18 18 18-8 8-26-26z"],
  forward: ["M24 6l-8 8 18 18-18 18 8 8 26-26z"],
  first: ["M10 10h9v44h-9zM54 10v44L22 32z"],
  last: ["M45 10h9v44h-9zM10 10v44l32-22z"],
};

export const icon = (name) => svg("svg.icon", { "aria-hidden": true }, svg("use", { href: `#art-${name}` }));

/** The one copy of each drawing that every `icon` refers to. */
export const sprites = () =>
  svg("svg.sprites", { "aria-hidden": true },
    Object.entries(DRAWINGS).map(([name, paths]) =>
      svg("symbol", { id: `art-${name}`, viewBox: "0 0 64 64" },
        paths.map((d) => svg("path", { d, "fill-rule": "evenodd" })))));
