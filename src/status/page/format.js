// Numbers, amounts and times as text.

import { state } from "./state.js";

export const whole = (/** @type {number} */ count) => count.toLocaleString("en");
const threeDigits = (/** @type {number} */ value) => String(Number(value.toPrecision(3)));
const allDigits = (/** @type {number} */ value) => value.toLocaleString("en", { maximumFractionDigits: 12 });

export const joined = (/** @type {(string | false | null)[]} */ ...parts) => parts.filter(Boolean).join(" · ");
export const counted = (/** @type {number} */ count, /** @type {string} */ noun) =>
  `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const percent = (/** @type {number} */ part) =>
  part > 0 && part < 0.005 ? "<1%" : `${whole(Math.round(100 * part))}%`;

/** With k, M, G and so on, for powers of 1,000. @param {number} value */
export function rounded(value) {
  if (state.exact) return allDigits(value);
  if (Math.abs(value) < 1e4) return Math.abs(value) < 100 ? threeDigits(value) : whole(Math.round(value));
  const power = Math.min(Math.floor(Math.log10(Math.abs(value) / 0.9995) / 3), 6);
  return threeDigits(value / 1000 ** power) + " kMGTPE"[power];
}

/** @param {number} value */
function bytes(value) {
  if (state.exact || Math.abs(value) < 1000) return `${rounded(value)}\u00a0B`;
  const power = Math.min(Math.floor(Math.log2(Math.abs(value) * 1.0245) / 10), 6);
  return `${threeDigits(value / 1024 ** power)}\u00a0${" KMGTPE"[power]}iB`;
}

const typeOf = (/** @type {TypeId} */ type) => state.latest?.report.types[type] ?? { name: "", unit: "", scale: 1 };
export const typeName = (/** @type {TypeId} */ type) => typeOf(type).name;

/** What there is an amount of: "GPUs", "memory". @param {TypeId} type */
export function typeNoun(type) {
  const { name, unit } = typeOf(type);
  return unit && unit !== "bytes" ? unit : name;
}

/** An amount beside another that has the unit. @param {TypeId} type @param {number} value */
export function bareAmount(type, value) {
  const { unit, scale } = typeOf(type);
  return (unit === "bytes" && value !== 0 ? bytes : rounded)(value * scale);
}

const singular = (/** @type {string} */ noun) => noun.replace(/(?<=.[^siu]|PU)s$/, "");

/** @param {string} figure @param {string} noun */
const withNoun = (figure, noun) => `${figure}\u00a0${figure === "1" ? singular(noun) : noun}`;

/** @param {TypeId} type @param {number} value */
export function amount(type, value) {
  const { unit } = typeOf(type);
  return unit && unit !== "bytes" ? withNoun(bareAmount(type, value), unit) : bareAmount(type, value);
}

/** An amount that must say what it is of: "8 gpu", "32 cores", "4 GiB memory".
 * @param {TypeId} type @param {number} value */
export const namedAmount = (type, value) => withNoun(bareAmount(type, value), typeNoun(type));

/** As in a sentence: "a, b and c". @param {string[]} parts */
export const listed = (parts) => new Intl.ListFormat("en-GB").format(parts);

export const namedAmounts = (/** @type {[TypeId, number][]} */ amounts) =>
  amounts.map(([type, value]) => namedAmount(type, value)).join(", ");

/** An amount held for a time: "24 GPU-seconds", "3 core-hours", "40 GiB-hours".
 * @param {TypeId} type @param {number} unitSeconds */
export function work(type, unitSeconds) {
  const { unit, scale } = typeOf(type);
  const isBytes = unit === "bytes";
  const [span, seconds] = unitSeconds * scale < 3600 * (isBytes ? 2 ** 30 : 1) ? ["seconds", 1] : ["hours", 3600];
  const figure = bareAmount(type, unitSeconds / seconds);
  return isBytes ? `${figure}-${span}` : withNoun(figure, `${singular(typeNoun(type))}-${span}`);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds < 60) {
    const power = seconds === 0 ? 0 : Math.min(Math.max(-Math.floor(Math.log10(seconds / 0.9995) / 3), 0), 3);
    return `${threeDigits(seconds * 1000 ** power)}\u00a0${["s", "ms", "µs", "ns"][power]}`;
  }
  /** @type {[number, string][]} */
  const units = [[86400, "d"], [3600, "h"], [60, "min"], [1, "s"]];
  const first = units.findIndex(([length]) => seconds >= length);
  const [[large, largeName], [small, smallName]] = units.slice(first);
  const rest = Math.floor((seconds % large) / small);
  return `${whole(Math.floor(seconds / large))}\u00a0${largeName}${rest ? `\u00a0${rest}\u00a0${smallName}` : ""}`;
}

export const age = (/** @type {number} */ seconds) => (seconds < 1 ? "<1\u00a0s" : duration(Math.floor(seconds)));

/** @param {number} time @param {Intl.DateTimeFormatOptions} options */
export const clock = (time, options) =>
  new Date(time * 1000).toLocaleString(undefined, { hourCycle: "h23", ...options });
