/** Numbers and names, as people read them. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
const GROUPED = new Intl.NumberFormat("en");
const LIST = new Intl.ListFormat("en-GB");
export const MS_PER_DAY = 86_400_000;

/** @param {string} digits */
function superscript(digits) {
  return [...digits].map((digit) => SUPERSCRIPTS[Number(digit)] ?? "⁻").join("");
}

/** @param {number | null | undefined} value @param {number} digits Significant digits. */
export function number(value, digits = 3) {
  if (typeof value !== "number") return "–";
  const size = Math.abs(value);
  let text;
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) {
    const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
    text = `${Number(mantissa)}×10${superscript(exponent.replace("+", ""))}`;
  } else {
    const whole = size >= 10 ** digits;
    const rounded = whole ? Math.round(value) : Number(value.toPrecision(digits));
    text = size >= 1e4 ? GROUPED.format(rounded) : String(rounded);
  }
  return text.replace("-", "−");
}

/** A squared error below this is only round-off: the fit matches y to 12 digits. @param {FitResult} fit */
export const roundOffOf = ({ task, picture }) =>
  task === "regression" && picture
    ? 1e-24 * picture.y.reduce((most, y) => Math.max(most, y * y), 0)
    : 0;

/** @param {number} error @param {number} roundOff Anything smaller is 0. */
export const cleared = (error, roundOff) => (error < roundOff ? 0 : error);

/** @param {number | null} error @param {number} roundOff */
export const errorText = (error, roundOff, digits = 3) =>
  number(error && cleared(error, roundOff), digits);

/** @param {number} share */
export const percent = (share) => `${number(100 * share)}%`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${GROUPED.format(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Plotly would read a number as local time, so it gets dates as text. @param {number} days Since 1970-01-01. */
export const moment = (days) => new Date(days * MS_PER_DAY).toISOString().slice(0, -1);

/** @param {number} days */
export const date = (days) => moment(days).slice(0, 10);

/** Whether a sign in a term could be part of one of these names. @param {string[]} inputs */
export const hasSigns = (inputs) => inputs.some((input) => /[*^]| - /.test(input));

/**
 * A term as it is printed: x1^2*x2 becomes x1²·x2. Where a sign may be part of a column's name, the
 * term stays as it is.
 * @param {string} name
 * @param {string[]} inputs The names of the columns. Without them, only x, x1, x2, … are known.
 */
export function term(name, inputs = []) {
  if (inputs.length) return hasSigns(inputs) ? name : printed(name);
  const rest = name.replace(/\b(x\d*|pi|[a-z]+\d*(?=\())|\d+e[-+]\d+/g, "");
  return /[^-+*/^()\d., ]/.test(rest) ? name : printed(name);
}

/** @param {string} name */
function printed(name) {
  return name
    .replace(/\^(\d+)(?![\d.^])/g, (_, power) => superscript(power))
    .replace(/(?<!\*)\*(?!\*)/g, "·")
    .replaceAll(" - ", " − ");
}

/**
 * The middle gives way, because names often differ only at the end: in a power, a level or a number.
 * @param {string} text @param {number} most
 */
export function shortened(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const tail = Math.floor(0.45 * most);
  return [...letters.slice(0, most - 1 - tail), "…", ...letters.slice(letters.length - tail)].join(
    "",
  );
}

/** "a, b and c", or "a, b and 7 more". @param {string[]} names */
export function listing(names, most = 4) {
  const shown =
    names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return LIST.format(shown);
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** What the error is called. @param {FitResult["task"]} task */
export const errorName = (task) => (task === "regression" ? "Mean squared error" : "Log loss");

/** A sentence that will not wrap inside "λ = 0.01". @param {string} sentence */
export const unbroken = (sentence) => sentence.replaceAll(" = ", "\u00a0=\u00a0");
