// Whether a queue is owed anything, and who has it.

import { make } from "./dom.js";
import { bareAmount, listed, namedAmount, typeNoun, whole } from "./format.js";
import { note, panel, queueLink } from "./parts.js";
import { linkTo } from "./state.js";

const PROMISE_WORDS = { guaranteed: "guarantee", fair_share: "fair share" };

/** @param {Borrower} borrower @param {Claim} claim @param {?string} dimension */
function borrowerItem(borrower, { resource, promise }, dimension) {
  const { borrowed, held, users, user_count } = borrower;
  const shares = users.map(([name, amount]) => `${name} ${bareAmount(resource, amount)}`);
  if (user_count > users.length) shares.push(`${whole(user_count - users.length)} more`);
  const excess = promise === "guaranteed"
    ? `borrows ${namedAmount(resource, borrowed)}`
    : `is ${namedAmount(resource, borrowed)} over its share`;
  return make("li", { "data-key": linkTo(borrower) },
    make("div", "title", queueLink(borrower), make("span", "", excess)),
    make("small", "", `It holds ${bareAmount(resource, held)}`,
      shares.length > 0 && `; by ${dimension}: ${listed(shares)}`, "."));
}

/** @param {Claim} claim @param {?string} dimension @param {Pool} [pool] */
function debt(claim, dimension, pool) {
  const { promise, resource, promised, held, shortfall, borrowers, borrower_count } = claim;
  const nobody = promise === "guaranteed" ? "borrows" : "is over its share of";
  const free = pool?.resources.find((room) => room.resource === resource)?.free ?? 0;
  return make("div", { class: "claim", "data-key": `${promise} ${resource}` },
    make("p", "", make("b", "", `It is owed ${namedAmount(resource, shortfall)}`),
      `: its ${PROMISE_WORDS[promise]} is ${bareAmount(resource, promised)}, `,
      `and it holds ${bareAmount(resource, held)}.`),
    borrowers.length > 0
      ? make("ul", "", ...borrowers.map((borrower) => borrowerItem(borrower, claim, dimension)))
      : note(`No other queue ${nobody} ${typeNoun(resource)}.`),
    borrower_count > borrowers.length
      && make("small", "", `These are the ${whole(borrowers.length)} largest of ${whole(borrower_count)}.`),
    free > 0 && note(`Free, and not given to it: ${namedAmount(resource, free)}.`));
}

/** @param {Claim} claim */
function keptSentence({ promise, resource, promised, held }) {
  const [holds, word] = [`It holds ${namedAmount(resource, held)}`, PROMISE_WORDS[promise]];
  const gap = `${bareAmount(resource, Math.abs(held - promised))} ${held > promised ? "more" : "less"} than`;
  return note(`${holds}, ${held === promised ? "which is" : gap} its ${word} of ${bareAmount(resource, promised)}.`);
}

/** @param {StatusReport} report @param {Detail} detail */
export function claimsPanel({ pools }, { claims, user_dimension }) {
  const debts = claims.filter(({ shortfall }) => shortfall > 0);
  const nothing = claims.length === 0 ? "Nothing: it has no guarantee and no fair share."
    : claims.every(({ held, promised }) => held >= promised) ? "Nothing: it has all that it is promised."
      : "Nothing: it has no waiting work that could start in the rest of what it is promised.";
  return panel("owed", "What it is owed, and who has it",
    debts.length === 0 && make("p", "", nothing),
    ...debts.map((claim) => debt(claim, user_dimension, pools[0])),
    ...claims.filter(({ shortfall }) => shortfall === 0).map(keptSentence));
}
