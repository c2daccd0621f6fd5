// Chapters for a YouTube description, as segkit's `youtube` format has them.
const YOUTUBE = { fewestChapters: 3, fewestSeconds: 10, mostBytes: 5000 };

// Python rounds a half to the even neighbour.
function millisecondsAt(index) {
  const exact = (edges[index] - recordingStart) * 1000;
  const rounded = Math.round(exact);
  return Math.max(0, rounded - exact === 0.5 && rounded % 2 ? rounded - 1 : rounded);
}

// Sub-topics replace their topic, and topics that start at the same time make one chapter.
function chaptersOf(topics) {
  const titles = new Map();
  let parent;
  for (const topic of topics) {
    if (!topic.depth) parent = topic;
    const isReplaced = parent.subtopics > 1;
    if (isReplaced !== Boolean(topic.depth)) continue;
    const prefix = isReplaced ? oneLine(parent.title) : "";
    const title = prefix && prefix !== topic.label ? `${prefix}: ${topic.label}` : topic.label;
    const start = millisecondsAt(topic.index);
    titles.set(start, [...(titles.get(start) ?? []), title]);
  }
  const starts = [...titles.keys()];
  return starts.map((start, place) => ({
    start: place ? Math.floor(start / 1000) : 0,
    end: Math.floor((starts[place + 1] ?? Math.max(millisecondsAt(size), start + 1)) / 1000),
    title: titles.get(start).join(" / "),
  }));
}

// Either the text, or the reason why YouTube would ignore it.
function toYouTube(topics) {
  const { fewestChapters, fewestSeconds, mostBytes } = YOUTUBE;
  const chapters = chaptersOf(topics);
  if (chapters.length < fewestChapters) {
    const count = counted(chapters.length, "chapter");
    return { problem: `This gives ${count}, and YouTube needs ${fewestChapters}. Split a topic.` };
  }
  const short = chapters.find(({ start, end }) => end - start < fewestSeconds);
  if (short) {
    return {
      problem: `The chapter at ${clock(short.start)} lasts ${counted(short.end - short.start, "second")}, `
        + `and YouTube needs ${fewestSeconds}. Move its start, or join it to another topic.`,
    };
  }
  // YouTube forbids angle brackets in a description, and treats any time in it as a timestamp.
  const safe = (title) =>
    title.replaceAll("<", "‹").replaceAll(">", "›").replace(/(?<=\p{Nd}):(?=\p{Nd})/gu, "∶");
  const text = chapters.map(({ start, title }) => `${clock(start)} ${safe(title)}\n`).join("");
  if (new Blob([text]).size > mostBytes) {
    return {
      problem: `A description holds ${counted(mostBytes, "byte")}, and these chapters need more. `
        + "Shorten some titles, or join some topics.",
    };
  }
  return { text };
}
