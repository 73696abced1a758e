// Reading the page's data, and making elements. Stored text only ever becomes a text node or a title.

// As in output/escape.rs.
const HIDDEN = /[\p{Cc}\u00AD\u061C\u180E\u200B-\u200F\u2028-\u202E\u2060-\u206F\uFEFF\uFFF9-\uFFFB\u{E0000}-\u{E007F}]/gu;
const NAMED = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
const PAGE_ROWS = 100;

const visible = (text) => text.replace(HIDDEN, (c) => NAMED[c] ?? `\\u{${c.codePointAt(0).toString(16)}}`);
const words = (name) => name.replaceAll("_", " ");
const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const clock = (time) => new Date(time).toISOString().replace("T", " ").replace("Z", "");
const byId = (id) => document.getElementById(id);

function duration(millis) {
  const units = [["d", 864e5], ["h", 36e5], ["m", 6e4], ["s", 1e3]];
  const at = units.findIndex(([, size]) => millis >= size);
  if (at < 0) return `${Math.round(millis)} ms`;
  if (at === units.length - 1) return `${+(millis / 1e3).toFixed(2)} s`;
  const [[large, size], [small, part]] = units.slice(at);
  return `${Math.floor(millis / size)}${large} ${Math.floor((millis % size) / part)}${small}`;
}

/** Makes an element from "tag.class.class". A child that is false or missing is left out. */
function element(kind, properties, ...children) {
  const [tag, ...classes] = kind.split(".");
  const made = Object.assign(document.createElement(tag), properties);
  made.classList.add(...classes);
  if (properties.title) made.title = visible(properties.title);
  made.append(...children.flat().filter(Boolean).map((child) => (typeof child === "string" ? visible(child) : child)));
  return made;
}

/** Makes a list of the [label, value] pairs that have a value. */
function facts(pairs) {
  const known = pairs.filter(([, value]) => value);
  return element("dl", {}, known.flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]));
}

/** Shows `items` a page at a time, so that the document stays small however many there are. */
function paged(container, items, render, page = 0) {
  const [pages, first] = [Math.ceil(items.length / PAGE_ROWS), page * PAGE_ROWS];
  const shown = items.slice(first, first + PAGE_ROWS);
  const turn = (to) => paged(container, items, render, Math.min(Math.max(Math.trunc(to) || 0, 0), pages - 1));
  const button = (text, ariaLabel, to) =>
    element("button", { ariaLabel, disabled: to < 0 || to >= pages, onclick: () => turn(to) }, text);
  const field = { type: "number", min: 1, max: pages, value: page + 1, ariaLabel: "Page" };
  const chooser = element("input", { ...field, onchange: () => setTimeout(turn, 0, chooser.valueAsNumber - 1) });
  const pager = element("div.pager", {},
    button("‹", "Previous page", page - 1),
    element("span.quiet", {}, "Page ", chooser, ` of ${number(pages)}`),
    button("›", "Next page", page + 1));
  const content = shown.length ? render(shown) : [element("p.empty", {}, "Nothing to show.")];
  container.replaceChildren(...(pages > 1 ? [pager] : []), ...content);
}

function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).text();
}

/** Returns the action of an entry in the index, with its steps. They can run on through many blocks. */
async function load(entry) {
  const records = [];
  for (let block = entry.block, first = entry.line; records.length <= entry.steps; block++, first = 0) {
    const lines = (await unpack(`block-${block}`)).split("\n").slice(0, -1);
    for (const line of lines.slice(first, first + entry.steps + 1 - records.length)) records.push(JSON.parse(line));
  }
  return { ...records[0], steps: records.slice(1) };
}
