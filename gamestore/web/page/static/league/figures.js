// How figures and dates are written.

const DAY = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const SHORT_DAY = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short", timeZone: "UTC" });

export const figure = (value, digits) => (value === null ? "–" : value.toFixed(digits).replace(/^-(?=[0.]+$)/, "").replace("-", "−"));
export const signed = (value, digits) => figure(value, digits).replace(/^(?=\d)/, "+");
export const shares = (value) => String(Number(value.toFixed(1)));
export const day = (date) => DAY.format(new Date(date));
export const shortDay = (date) => SHORT_DAY.format(new Date(date));
