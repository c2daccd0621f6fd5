// Getting the edits out of the page, and showing whether that has been done.
const pageTitle = document.title;
let savedMarks = foundMarks;
let downloaded = "";
const isUnsaved = () => !areSame(marks, savedMarks);

function drawChanges() {
  one("#changes").hidden = false;
  one("#changes").classList.toggle("unsaved", isUnsaved());
  const saved = savedMarks === foundMarks ? "No changes" : "Changes downloaded";
  one("#status").value = isUnsaved() ? "Unsaved changes" : saved;
  one("[data-action=undo]").disabled = !earlier.length;
  one("[data-action=redo]").disabled = !later.length;
  document.title = (isUnsaved() ? "• " : "") + pageTitle;
}
addEventListener("edited", drawChanges);
addEventListener("beforeunload", (event) => {
  applyTyping();
  if (isUnsaved()) event.preventDefault();
});

actions.download = () => {
  applyTyping();
  const link = document.createElement("a");
  URL.revokeObjectURL(downloaded);
  link.href = downloaded = URL.createObjectURL(
    new Blob([toJsonLines(marks)], { type: "application/jsonl" }),
  );
  link.download = `${meeting.name || "topics"}.jsonl`;
  link.click();
  savedMarks = marks;
  if (earlier.length || later.length) drawChanges();
};

actions.copyChapters = async () => {
  const dialog = one("#chapters");
  const [message, box] = [one("p", dialog), one("textarea", dialog)];
  const { text, problem } = toYouTube(topics);
  box.value = text ?? "";
  box.hidden = !text;
  message.textContent = text ? "Copy these lines into the video's description."
    : `YouTube would ignore these chapters, so nothing was copied. ${problem}`;
  dialog.showModal();
  if (!text) return;
  box.select();
  try {
    await navigator.clipboard.writeText(text);
    message.textContent = "Copied. Paste these lines into the video's description.";
  } catch {
    // The browser has refused, so the reader copies the selected lines.
  }
};
