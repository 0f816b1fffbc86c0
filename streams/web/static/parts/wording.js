// Numbers, sizes and times as people read them, worded as in the report.

const TIME_UNITS = { year: 365 * 86400, day: 86400, hour: 3600, minute: 60, second: 1 };
const PLURALS = { copy: "copies", person: "people", match: "matches" };
const DAY = new Intl.DateTimeFormat("en-GB", { dateStyle: "long", timeZone: "UTC" });

export const number = (n) => n.toLocaleString("en");

export const percent = (share) => `${Math.round(share * 100)}%`;

export const count = (n, noun) => `${number(n)} ${n === 1 ? noun : (PLURALS[noun] ?? `${noun}s`)}`;

export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** "12 photos and 1 document", from a collection's totals. */
export function contents({ items, documents, videos, recordings }) {
  const photos = items - documents - videos - recordings;
  const kinds = {
    photo: photos,
    video: videos,
    "sound recording": recordings,
    document: documents,
  };
  const present = Object.entries(kinds).filter(([, n]) => n);
  return (
    new Intl.ListFormat("en-GB").format(present.map(([noun, n]) => count(n, noun))) || "nothing"
  );
}

export function size(bytes) {
  if (bytes < 1000) return count(bytes, "byte");
  let amount = bytes / 1000;
  const units = ["KB", "MB", "GB", "TB", "PB"];
  while (Math.round(amount) >= 1000 && units.length > 1) {
    amount /= 1000;
    units.shift();
  }
  return `${amount.toFixed(amount < 9.95 ? 1 : 0)} ${units[0]}`;
}

/** "1 hour 5 minutes": the two largest units. */
export function duration(seconds) {
  const parts = [];
  let rest = Math.abs(seconds);
  for (const [unit, length] of Object.entries(TIME_UNITS)) {
    const whole = Math.floor(rest / length);
    rest %= length;
    if (whole || parts.length) parts.push(whole ? count(whole, unit) : "");
  }
  return parts.slice(0, 2).join(" ").trim() || "0 seconds";
}

// Times are those on the clock where the photo was taken, so no time zone is applied.
export const day = (time) => DAY.format(new Date(time.slice(0, 10)));

export const clock = (time) => time.slice(11, 16);

export function taken(item) {
  if (!item.taken_at) return "Undated";
  const hasTime = !item.time_source?.endsWith("-day");
  return day(item.taken_at) + (hasTime ? `, ${clock(item.taken_at)}` : "");
}

/** "1:05", or "1:01:05". */
export function timeCode(seconds) {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^(00:)?0?/, "");
}

export function extent(item) {
  if (item.clip) return timeCode(item.clip.duration);
  return item.document ? count(item.document.words, "word") : `${item.width} × ${item.height}`;
}

export function place({ lat, lon }) {
  const degrees = (value, sides) => `${Math.abs(value).toFixed(3)}° ${sides[Number(value < 0)]}`;
  return `${degrees(lat, "NS")}, ${degrees(lon, "EW")}`;
}
