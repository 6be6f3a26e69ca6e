"use strict";
// The numbered markers of a conversation's turns on the map. No marker covers another.

// In the units of the map's viewBox.
const MAP_SIZE = 340;
const MAP_MARGIN = 18;
const MARKER_RADIUS = 12;
const MIN_MARKER_DISTANCE = 2 * MARKER_RADIUS + 3;
const MARKER_GRID_STEP = 8;
// More markers would hide the training stories, and eventually leave no free position.
const MAX_MARKERS = 40;

const getDistance = ([x1, y1], [x2, y2]) => Math.hypot(x1 - x2, y1 - y2);

// Return the free position on the map that is nearest to `anchor`.
function findFreePosition(anchor, occupiedPositions) {
  const isFree = (position) => occupiedPositions.every((other) => getDistance(position, other) >= MIN_MARKER_DISTANCE);
  if (isFree(anchor)) return anchor;
  const candidates = [];
  for (let x = MAP_MARGIN; x <= MAP_SIZE - MAP_MARGIN; x += MARKER_GRID_STEP) {
    for (let y = MAP_MARGIN; y <= MAP_SIZE - MAP_MARGIN; y += MARKER_GRID_STEP) candidates.push([x, y]);
  }
  return candidates.sort((first, second) => getDistance(first, anchor) - getDistance(second, anchor)).find(isFree);
}

function createTurnMarker(turn, [x, y], isSelected, onSelectTurn) {
  const attributes = {
    class: `marker ${getActionCssClass(turn)}`,
    transform: `translate(${x} ${y})`,
    tabindex: 0,
    role: "button",
    "aria-label": `Turn ${turn.turnNumber}: ${turn.label ?? turn.predicted}`,
    "aria-pressed": isSelected,
  };
  const circle = createSvgElement("circle", { r: MARKER_RADIUS });
  const marker = createSvgElement("g", attributes, circle, createSvgElement("text", {}, String(turn.turnNumber)));

  function handleActivation(event) {
    if (event.type === "keydown" && !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    onSelectTurn(turn.turnNumber);
  }

  marker.onclick = handleActivation;
  marker.onkeydown = handleActivation;
  return marker;
}

// Return up to MAX_MARKERS consecutive items of `turns`, centered on the turn `selectedNumber`.
function selectMarkedTurns(turns, selectedNumber) {
  const precedingCount = turns.filter((turn) => turn.turnNumber < selectedNumber).length;
  const start = Math.max(Math.min(precedingCount - MAX_MARKERS / 2, turns.length - MAX_MARKERS), 0);
  return turns.slice(start, start + MAX_MARKERS);
}

// Return the path through the `anchor` of each turn, a line from it to the marker, and the markers.
function createMarkerElements(turns, selectedNumber, onSelectTurn) {
  const positions = [];
  for (const turn of turns) positions.push(findFreePosition(turn.anchor, positions));
  const path = createSvgElement("polyline", { points: turns.map((turn) => turn.anchor.join(",")).join(" ") });
  const leaderLines = turns.map((turn, index) =>
    createSvgElement("polyline", { class: "leader", points: `${turn.anchor} ${positions[index]}` }),
  );
  const markers = turns.map((turn, index) =>
    createTurnMarker(turn, positions[index], turn.turnNumber === selectedNumber, onSelectTurn),
  );
  return [path, ...leaderLines, ...markers];
}
