// The timeline zooms about its middle, and a click on a lane selects what was said there.
const scroller = one("#scroller");
let zoom = 1;

function zoomBy(factor) {
  const middle = (scroller.scrollLeft + scroller.clientWidth / 2) / scroller.scrollWidth;
  zoom = Math.min(64, Math.max(1, zoom * factor));
  scroller.style.setProperty("--zoom", zoom);
  scroller.scrollLeft = middle * scroller.scrollWidth - scroller.clientWidth / 2;
}
actions.zoomIn = () => zoomBy(2);
actions.zoomOut = () => zoomBy(0.5);

one("#lanes").onclick = ({ target, currentTarget, clientX }) => {
  if (target.closest("a")) return;
  const box = currentTarget.getBoundingClientRect();
  selectLine(indexAt(edges[0] + ((clientX - box.left) / box.width) * (edges[size] - edges[0])));
};

function drawLines(path, positions) {
  const columns = new Set(positions.map((position) => percentAt(position).toFixed(2)));
  path.setAttribute("d", [...columns].map((x) => `M${x} 0v1`).join(""));
}
