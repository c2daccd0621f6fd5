// Plays a recording from the reader's own disk, and shows which line is being said.
const video = one("#player video");
const picker = one("#recording");
// The line to play as soon as a recording has been chosen.
let awaited = null;

function play(index) {
  if (!isTimed) return;
  if (!video.src || video.error) return chooseRecording(index);
  video.currentTime = Math.max(0, edges[index] - recordingStart);
  video.play().catch(() => {}); // A pause interrupts it, and onerror reports a bad file.
}

function chooseRecording(index) {
  awaited = index;
  picker.click();
}
actions.chooseRecording = () => chooseRecording(null);
actions.playTopic = (button) => play(topicOf(button).index);

function showPlayer(isPlayable) {
  one("#player").hidden = false;
  video.hidden = !isPlayable;
  one("#player p").hidden = isPlayable;
}
picker.onchange = () => {
  if (!picker.files.length) return;
  URL.revokeObjectURL(video.src);
  video.src = URL.createObjectURL(picker.files[0]);
  picker.value = "";
  showPlayer(true);
  if (awaited !== null) play(awaited);
};
video.onerror = () => showPlayer(false);
video.onloadedmetadata = () => video.classList.toggle("picture", video.videoWidth > 0);

video.ontimeupdate = () => {
  // A seek can land a moment before the time that was asked for.
  const position = recordingStart + video.currentTime + 0.01;
  one(".playing")?.classList.remove("playing");
  lines[indexAt(position)].classList.add("playing");
  drawLines(one("#playhead"), [position]);
};
