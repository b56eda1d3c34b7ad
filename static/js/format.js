/** Numbers and names, as people read them. */

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
export const MS_PER_DAY = 86_400_000;

/** @param {string} digits */
function superscript(digits) {
  return [...digits].map((digit) => SUPERSCRIPTS[Number(digit)] ?? "⁻").join("");
}

/** @param {number | null | undefined} value @param {number} digits Significant digits. */
export function number(value, digits = 3) {
  if (value == null) return "–";
  const size = Math.abs(value);
  let text;
  if (size !== 0 && (size < 1e-4 || size >= 1e7)) {
    const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
    text = `${Number(mantissa)}×10${superscript(exponent.replace("+", ""))}`;
  } else {
    const whole = size >= 10 ** digits;
    text = value.toLocaleString("en", {
      ...(whole ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: digits }),
      useGrouping: size >= 1e4,
    });
  }
  return text.replace(/^-0$/, "0").replace("-", "−");
}

/** @param {number} share */
export const percent = (share) => `${number(100 * share)}%`;

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} days Since 1970-01-01. */
export const date = (days) => new Date(days * MS_PER_DAY).toISOString().slice(0, 10);

/** A term with raised powers: x1^2*x2 becomes x1²·x2. @param {string} name */
export function term(name) {
  return name
    .replace(/\^(\d+)(?![\d.])/g, (_, power) => superscript(power))
    .replace(/(?<=\S)\*(?=\S)/g, "·");
}

/** @param {string} text @param {number} most */
export function shortened(text, most) {
  const letters = [...text];
  return letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : text;
}

/** "a, b and c", or "a, b and 7 more". @param {string[]} names */
export function listing(names, most = 4) {
  const shown =
    names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}
