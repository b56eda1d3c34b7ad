/** Reading and writing nested settings by a dotted path. Nothing is changed in place. */

/** @param {unknown} value @returns {value is Block} */
export const isBlock = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** @param {Block} block @param {string} path @returns {any} */
export function read(block, path) {
  return path.split(".").reduce((inner, key) => inner?.[key], block);
}

/** @param {Block} block @param {string[]} keys @param {unknown} value @returns {Block} */
function write(block, [key, ...deeper], value) {
  const inner = Object.hasOwn(block, key) && isBlock(block[key]) ? block[key] : undefined;
  if (deeper.length && !inner && value === undefined) return block;
  const next = { ...block, [key]: deeper.length ? write(inner ?? {}, deeper, value) : value };
  if (next[key] === undefined) delete next[key];
  return next;
}

/** @template {Block} B @param {B} block @param {Changes} changes @returns {B} */
export function changed(block, changes) {
  return Object.entries(changes).reduce(
    (next, [path, value]) => /** @type {B} */ (write(next, path.split("."), value)),
    block,
  );
}

/** {model: {degree: 3}} as {"model.degree": 3}. @param {Block} block @returns {Changes} */
export function flattened(block, prefix = "") {
  /** @type {Changes} */
  const flat = {};
  for (const [key, value] of Object.entries(block)) {
    if (isBlock(value) && Object.keys(value).length)
      Object.assign(flat, flattened(value, `${prefix}${key}.`));
    else if (value !== undefined) flat[prefix + key] = value;
  }
  return flat;
}
