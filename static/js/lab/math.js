/** The fitted equation and the objective, in MathML. */

import { math } from "../dom.js";
import { hasSigns, number, term } from "../format.js";

const mi = (/** @type {string} */ name) => math("mi", {}, name);
const mo = (/** @type {string} */ sign) => math("mo", { stretchy: "false" }, sign);
const mn = (/** @type {string} */ digits) => math("mn", {}, digits);
const row = (/** @type {Element[]} */ ...parts) => math("mrow", {}, ...parts);
const thin = () => math("mspace", { width: "0.12em" });

/** A coefficient with exactly the digits that the server gave. @param {string} text */
function coefficient(text) {
  const [mantissa, exponent] = text.split("e");
  if (!exponent) return mn(mantissa);
  return row(
    mn(mantissa),
    mo("×"),
    math("msup", {}, mn("10"), mn(String(Number(exponent)).replace("-", "−"))),
  );
}

/** A letter, or one of x1, x2, …, with its power. */
const FACTOR = /^(?:([a-z])|x(\d+))(?:\^(\d+))?$/;

/** @param {RegExpExecArray} factor */
function factorElement([, letter = "x", index, power]) {
  const scripts = [index, power].filter(Boolean).map(mn);
  if (!scripts.length) return mi(letter);
  return math(`m${index ? "sub" : ""}${power ? "sup" : ""}`, {}, mi(letter), ...scripts);
}

/** A product of powers as a textbook prints it, and any other term as text. @param {string} name @param {string[]} inputs */
function termElement(name, inputs = []) {
  const factors = name.split("*").map((factor) => FACTOR.exec(factor));
  if (!factors.every((factor) => factor !== null) || hasSigns(inputs))
    return math("mtext", {}, term(name, inputs));
  return row(...factors.map(factorElement));
}

/** One element for each summand, so that a long equation can wrap. @param {FitResult} fit */
export function equationElements({ equation, task, picture }) {
  if (!equation) return [];
  const inputs = picture?.inputs.map((input) => input.name);
  const left = task === "regression" ? mi("ŷ") : math("mtext", {}, "log odds");
  const summands = equation.summands.map((summand, i) => {
    const negative = summand.coefficient.startsWith("-");
    const sign =
      negative || i > 0 ? [math("mo", { form: i ? "infix" : "prefix" }, negative ? "−" : "+")] : [];
    return [
      ...sign,
      coefficient(summand.coefficient.replace(/^-/, "")),
      ...(summand.term ? [thin(), termElement(summand.term, inputs)] : []),
    ];
  });
  const right = summands.length ? summands : [[termElement(equation.text, inputs)]];
  return [[left, math("mo", { form: "infix" }, "=")], ...right].map((parts) =>
    math("math", {}, ...parts),
  );
}

/** J with this fit's n, λ and α put in, and no term that is zero. @param {FitResult["objective"]} objective */
export function objectiveElements({ loss, n, lambda, l1_ratio }) {
  const fraction = (/** @type {Element} */ over, /** @type {string} */ under) =>
    math("mfrac", {}, over, mn(under));
  const squared = (/** @type {Element[]} */ ...parts) => math("msup", {}, row(...parts), mn("2"));
  const norm = () => [mo("‖"), mi("β"), mo("‖")];
  const l1 = () => math("msub", {}, row(...norm()), mn("1"));
  const log = () => [mo("log")];
  const rest = (/** @type {string} */ name) => [mo("("), mn("1"), mo("−"), mi(name), mo(")")];
  const each =
    loss === "squared"
      ? [fraction(mn("1"), "2"), squared(mo("("), mi("y"), mo("−"), mi("ŷ"), mo(")"))]
      : [
          mo("["),
          math("mo", { form: "prefix" }, "−"),
          mi("y"),
          ...log(),
          mi("p"),
          mo("−"),
          ...rest("y"),
          ...log(),
          ...rest("p"),
          mo("]"),
        ];
  const penalty =
    l1_ratio === 1
      ? [mi("λ"), l1()]
      : l1_ratio === 0
        ? [fraction(mi("λ"), "2"), squared(...norm())]
        : [
            mi("λ"),
            mo("["),
            mi("α"),
            l1(),
            mo("+"),
            fraction(row(mn("1"), mo("−"), mi("α")), "2"),
            squared(...norm()),
            mo("]"),
          ];
  const formula = [
    mi("J"),
    mo("="),
    math("mfrac", {}, mn("1"), mi("n")),
    math("mo", {}, "∑"),
    ...each,
  ];
  const values = [
    `n = ${n}`,
    lambda > 0 && `λ = ${number(lambda, 6)}`,
    lambda > 0 && l1_ratio % 1 !== 0 && `α = ${l1_ratio}`,
  ];
  const parts = [
    formula,
    ...(lambda > 0 ? [[math("mo", { form: "infix" }, "+"), ...penalty]] : []),
  ];
  return {
    formula: parts.map((part) => math("math", { displaystyle: "true" }, ...part)),
    values: values.filter(Boolean).join(", "),
  };
}
