// The search dialog, which lists Pagefind's hits, and the marks on the passage that a hit opens.

import { element } from "../work/dom.js";

const ROOT = new URL(document.documentElement.dataset.content_root, location);
const RANKING = {
  pageLength: 0.3,
  termSimilarity: 9,
  metaWeights: { title: 3, terms: 6, heading: 0, page: 0 },
};
const HITS_AT_ONCE = 8;
const PREVIEW_WORDS = 32;

const dialog = document.querySelector("#pst-search-dialog");
const [input, status, list, more] = ["input", "[role=status]", ".hits", ".more"].map((part) =>
  dialog.querySelector(part)
);
let pagefind;

async function loadPagefind() {
  const library = await import(new URL("pagefind/pagefind.js", ROOT));
  await library.options({ baseUrl: ROOT.pathname, ranking: RANKING });
  return library;
}

const bare = (word) => word.replace(/^[^\p{L}\p{N}]+|[^\p{L}\p{N}]+$/gu, "").toLowerCase();

// A section's heading and then its passages, each with its words and the matches among them.
function passagesOf({ content, anchors, weighted_locations: matches }) {
  const words = content.split(/\s+/);
  return anchors.map(({ id, location: start }, i) => {
    const end = anchors[i + 1]?.location ?? words.length;
    const found = matches
      .filter(({ location }) => location >= start && location < end)
      .map(({ location, weight }) => ({ at: location - start, weight }));
    return { id, words: words.slice(start, end), found };
  });
}

// How much of the query a passage holds, and then how much weight its best match carries.
function merit({ words, found }, query) {
  const text = found.map(({ at }) => bare(words[at])).join(" ");
  // Four letters stand for a word, so that "pruned" answers to "pruning".
  const held = query.split(/[\s-]+/).map(bare).filter((w) => w && text.includes(w.slice(0, 4)));
  return { held: held.length, weight: Math.max(0, ...found.map(({ weight }) => weight)) };
}

function bestPassage(passages, query) {
  const merits = passages.map((passage) => ({ passage, ...merit(passage, query) }));
  const [best] = merits.toSorted((a, b) => b.held - a.held || b.weight - a.weight);
  const [heading] = merits;
  return heading.held === best.held && heading.weight ? heading.passage : best.passage;
}

function preview({ words, found }) {
  const [strongest] = found.toSorted((a, b) => b.weight - a.weight);
  const centred = (strongest?.at ?? 0) - PREVIEW_WORDS / 2;
  const start = Math.max(0, Math.min(centred, words.length - PREVIEW_WORDS));
  const shown = words.slice(start, start + PREVIEW_WORDS).flatMap((word, i) => [
    /^[.,;:?)]+$/.test(word) ? "" : " ", // Pagefind parts a weighted term from its punctuation
    found.some(({ at }) => at === start + i) ? element("mark", {}, word) : word,
  ]);
  const [before, after] = [start > 0, start + PREVIEW_WORDS < words.length];
  return element("p", {}, before ? "…" : "", ...shown, after ? " …" : "");
}

function hit(section, query) {
  const passages = passagesOf(section);
  const best = bestPassage(passages, query);
  const url = new URL(section.url.replace(/\/\d+\.html$/, ""), ROOT); // PAGE.html/SECTION.html
  const marks = new Set(best.found.map(({ at }) => bare(best.words[at])));
  url.search = new URLSearchParams({ mark: [...marks].join(" ") });
  url.hash = best.id;
  const { heading, page } = section.meta;
  const title = [element("strong", {}, heading), " ", element("small", {}, page ?? "")];
  // A heading, a term or a function's name says little alone, so show what follows it.
  const next = passages[passages.indexOf(best) + 1] ?? { words: [], found: [] };
  const longer = { ...best, words: [...best.words, ...next.words] };
  const shown = best === passages[0] ? next : best.words.length < 6 ? longer : best;
  return element("li", {}, element("a", { href: url }, ...title, preview(shown)));
}

async function find(query, count) {
  const library = await (pagefind ??= loadPagefind());
  const [loose, exact] = await Promise.all([query, `"${query}"`].map((q) => library.search(q)));
  // Pagefind does not care whether the words stand together. After its best hit, we do.
  const together = new Set([...loose.results.slice(0, 1), ...exact.results].map(({ id }) => id));
  const results = loose.results.toSorted((a, b) => together.has(b.id) - together.has(a.id));
  const sections = await Promise.all(results.slice(0, count).map((result) => result.data()));
  // Pagefind shortens an unknown word until something matches, if only its first letter.
  const isReal = sections.flatMap(passagesOf).some((passage) => merit(passage, query).held);
  return isReal ? { sections, total: results.length } : { sections: [], total: 0 };
}

async function search(count = HITS_AT_ONCE) {
  const typed = input.value.trim();
  // The book writes "regularisation", and leaves names such as l2_regularization as they are.
  const query = typed.replace(/\b([a-z]{4,})iz(ation|ed?|ing)\b/gi, "$1is$2");
  const { sections, total } = await find(query, count);
  if (typed !== input.value.trim()) return;
  list.replaceChildren(...sections.map((section) => hit(section, query)));
  more.hidden = total <= count;
  status.textContent = typed && `${total || "No"} section${total === 1 ? "" : "s"} for “${typed}”`;
}

function reportFailure(error) {
  status.textContent = "Search could not load. Check your connection, and reload the page.";
  throw error;
}

input.addEventListener("input", () => search().catch(reportFailure));
input.form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await search().catch(reportFailure);
  list.querySelector("a")?.click();
});
more.addEventListener("click", async () => {
  const shown = list.children.length;
  await search(shown + HITS_AT_ONCE).catch(reportFailure);
  list.querySelectorAll("a")[shown]?.focus();
});
dialog.addEventListener("click", ({ target }) => target.closest("a, .close") && dialog.close());
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const stops = [input, ...list.querySelectorAll("a")];
  stops[stops.indexOf(document.activeElement) + step]?.focus();
});

function markWords(passage, words) {
  const escaped = words.map((word) => word.replace(/[.*+?^${}()|[\]\\]/g, "\\$&"));
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])(${escaped.join("|")})(?![\\p{L}\\p{N}])`, "iu");
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter((text) => !text.parentElement.closest("mark, .math"))) {
    const pieces = text.data.split(pattern);
    text.replaceWith(...pieces.map((piece, i) => (i % 2 ? element("mark", {}, piece) : piece)));
  }
}

async function showMatch() {
  const words = new URLSearchParams(location.search).get("mark")?.match(/\S+/g);
  const target = document.querySelector("article :target");
  if (!words || !target) return;
  const passage = target.matches("section") ? target.querySelector("h1, h2, h3, h4") : target;
  passage.closest("details")?.setAttribute("open", "");
  markWords(passage, words);
  // Coming back, the reader wants the place that they left. Otherwise, fonts may move the passage.
  if (performance.getEntriesByType("navigation")[0]?.type !== "navigate") return;
  await document.fonts.ready;
  passage.scrollIntoView({ behavior: "instant" });
}

addEventListener("load", showMatch);
addEventListener("hashchange", showMatch);

if (document.querySelector("#search-page")) {
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  dialog.showModal();
  search().catch(reportFailure);
}
