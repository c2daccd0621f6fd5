// The index of a folder. A search leaves the topics that have every one of its words.
const query = one("#query");
const count = one("#count");
const invitation = count.value;
let total = 0;
const meetings = all("main section").map((section) => ({
  section,
  entries: all("li", section).map((item) => ({ item, number: total++ })),
}));

// A line for each term: a tab, then for each topic its step from the last one and its count.
let postings;
function unpackPostings() {
  const characters = atob(one("#postings").textContent);
  const bytes = new Uint8Array(characters.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = characters.charCodeAt(place);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text().then((text) => text.split("\n").map((l) => l.split("\t")));
}
const loaded = () => (postings ??= unpackPostings());
query.onfocus = loaded;

const termsOf = (text) =>
  text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ")
    .match(/\p{Nd}+|[\p{L}\p{Nl}\p{No}]+/gu) ?? [];
const UNSPACED = /[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmr}\p{sc=Mymr}]/u;

// "budget" also finds "budgets", but "AI" does not find "aim", nor "2024" find "20245".
function matcherOf(wanted) {
  if (UNSPACED.test(wanted)) return (term) => term.includes(wanted);
  if (wanted.length > 3 && !/\d/.test(wanted)) return (term) => term.startsWith(wanted);
  return (term) => term === wanted || (wanted.length === 3 && term === `${wanted}s`);
}

function mentionsOf(wanted, lines) {
  const mentions = new Uint32Array(total);
  const matches = matcherOf(wanted);
  for (const [term, list] of lines) {
    if (!matches(term)) continue;
    const numbers = JSON.parse(list);
    for (let place = 0, topic = 0; place < numbers.length; place += 2) {
      topic += numbers[place];
      mentions[topic] += numbers[place + 1];
    }
  }
  return mentions;
}

// Without `mentions`, everything is shown.
function show(mentions) {
  let found = 0;
  for (const meeting of meetings) {
    let rows = 0;
    meeting.mentions = 0;
    for (const { item, number } of meeting.entries) {
      const times = mentions?.[number] ?? 0;
      item.hidden = Boolean(mentions) && !times;
      if (item.hidden) continue;
      item.firstChild.dataset.mentions = times ? counted(times, "mention") : "";
      meeting.mentions += times;
      rows++;
    }
    meeting.section.hidden = Boolean(mentions) && !rows;
    meeting.section.style.setProperty("--rows", rows);
    found += rows;
  }
  const order = meetings.toSorted((a, b) => (one("#ranked").checked ? b.mentions - a.mentions : 0));
  const main = one("main");
  if (order.some(({ section }, place) => main.children[place] !== section)) {
    for (const { section } of order) main.append(section);
  }
  const among = counted(meetings.filter((meeting) => meeting.mentions).length, "meeting");
  const summary = found ? `${counted(found, "topic")} in ${among}` : "No topic has all of these words.";
  count.value = mentions ? summary : invitation;
}

async function search() {
  const lines = await loaded();
  const each = termsOf(query.value).map((term) => mentionsOf(term, lines));
  show(each[0]?.map((_, topic) => Math.min(...each.map((mentions) => mentions[topic]))));
  // The address keeps the search, so that Back returns to it.
  const words = query.value.trim();
  history.replaceState(null, "", words ? `#${new URLSearchParams({ find: words })}` : "#");
}
query.oninput = one("#ranked").onchange = () => search().then(() => scrollTo(0, 0));
one("#search").onsubmit = (event) => event.preventDefault();

// A link takes the words along, so that the report opens where they were said.
for (const type of ["pointerdown", "focusin", "click"]) {
  one("main").addEventListener(type, ({ target }) => {
    const link = target.closest("li a");
    const find = query.value.trim();
    if (link) link.hash = link.hash.split("&")[0] + (find && `&${new URLSearchParams({ find })}`);
  });
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === query) return;
  event.preventDefault();
  query.focus({ preventScroll: true });
  query.select();
});

query.value = new URLSearchParams(location.hash.slice(1)).get("find") ?? "";
if (query.value) search();
