// Reads what was entered in a field, and looks it up. outcomes.py describes the table.
// It imports nothing, so another module can be appended to its text (`outcomes.SCRIPT`).

const NUMERAL = String.raw`[-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?`;
const FRACTION = new RegExp(String.raw`^(${NUMERAL})(?:\s*/\s*(${NUMERAL}))?$`);

/** The number in "2.5", "2,5", "5/2" or "−2.5"; null if there is none. */
export function readNumber(typed) {
  const text = String(typed).replaceAll("−", "-").trim().replace(/\s*%$/, "");
  const found = FRACTION.exec(text.slice(0, 60));
  if (!found) return null;
  const [top, bottom] = [found[1], found[2] ?? "1"].map((part) => Number(part.replace(",", ".")));
  return Number.isFinite(top / bottom) ? top / bottom : null;
}

export function isBlank(entry) {
  if (entry === null || entry === undefined) return true;
  if (typeof entry === "object") return Object.values(entry).every(isBlank);
  return /^[ .…\n\t]*$/.test(entry);
}

/**
 * The value of an entry, or null if it is incomplete or cannot be read. An entry is typed text
 * (number, text), a list of texts (row), the ticked options (tick), a group's label for each
 * option (groups), or one option (choice).
 */
export function readEntry(field, entry) {
  if (isBlank(entry)) return null;
  if (field.kind === "number") return readNumber(entry);
  if (field.kind === "row") {
    const numbers = entry.map(readNumber);
    return numbers.length === field.size && !numbers.includes(null) ? numbers : null;
  }
  if (field.kind === "groups") {
    if (entry.length !== field.options.length || entry.some(isBlank)) return null;
    return [...new Set(entry)].map((label) => field.options.filter((_, i) => entry[i] === label));
  }
  return entry;
}

function outcomeMatches(kind, { when, match }, value) {
  const within = (number, intervals) => intervals.some(([a, b]) => a <= number && number <= b);
  const asSet = (items) => JSON.stringify([...items].sort());
  if (match === "size") return value.length === when;
  if (kind === "number") return within(value, when);
  if (kind === "row") {
    const row = match === "sorted" ? [...value].sort((a, b) => a - b) : value;
    return when.every((intervals, place) => within(row[place], intervals));
  }
  if (kind === "tick") return asSet(value) === asSet(when);
  if (kind === "groups") return asSet(value.map(asSet)) === asSet(when.map(asSet));
  return value === when;
}

/** The first outcome that matches a value: {right, message, mistake}. */
export function lookUp(field, value) {
  const found = field.outcomes.find((outcome) => outcomeMatches(field.kind, outcome, value));
  return found ?? { right: false, message: field.fallback, mistake: "" };
}

/** {status, message, mistake, value}; the status is right, wrong, blank, unreadable or written. */
export function judgeEntry(field, entry) {
  const value = readEntry(field, entry);
  const unjudged = (status) => ({ status, message: "", mistake: "", value });
  if (value === null) return unjudged(isBlank(entry) ? "blank" : "unreadable");
  if (field.kind === "text") return unjudged("written");
  const { right, message, mistake } = lookUp(field, value);
  return { status: right ? "right" : "wrong", message, mistake, value };
}
