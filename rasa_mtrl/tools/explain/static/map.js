"use strict";
// Plot the path of a conversation over the projected embeddings of the training stories.

const ACTION_COLORS = ["#e69f00", "#56b4e9", "#009e73", "#cc79a7", "#b8a800", "#8c6bd9", "#d55e00", "#3fb8af"];
const DEFAULT_COLOR = "#8b98a5";

// Return a function that maps one axis of `points` to the drawing area.
function createScale(points, axis) {
  const values = points.map((point) => point[axis]);
  const minimum = Math.min(...values);
  const range = Math.max(...values) - minimum || 1;
  return (point) => MAP_MARGIN + ((MAP_SIZE - 2 * MAP_MARGIN) * (point[axis] - minimum)) / range;
}

// Draw the map, and return a function that draws its markers for the number of the selected turn.
function renderMap(conversation, onSelectTurn) {
  const map = getElement("map");
  const legend = getElement("legend");
  // Each point is [x, y, action].
  const points = explanation.map_points;
  const pointActions = points.map(([, , action]) => action);
  const turns = conversation.turns
    .map((turn, index) => ({ ...turn, turnNumber: index + 1 }))
    .filter((turn) => turn.coordinates && (turn.is_mismatch || turn.is_fallback || turn.label !== ACTION_LISTEN));

  const allPoints = [...points, ...turns.map((turn) => turn.coordinates)];
  const scaleX = createScale(allPoints, 0);
  const scaleY = createScale(allPoints, 1);

  const conversationActions = new Set(turns.flatMap((turn) => [turn.label, turn.predicted]));
  const legendActions = [...conversationActions]
    .filter((action) => pointActions.includes(action))
    .slice(0, ACTION_COLORS.length);
  const getColor = (action) => ACTION_COLORS[legendActions.indexOf(action)] ?? DEFAULT_COLOR;

  const dots = points.map((point, index) => {
    const fill = getColor(pointActions[index]);
    return createSvgElement("circle", { class: "dot", cx: scaleX(point), cy: scaleY(point), r: 3.5, fill });
  });
  const anchoredTurns = turns.map((turn) => ({ ...turn, anchor: [scaleX(turn.coordinates), scaleY(turn.coordinates)] }));
  const markerLayer = createSvgElement("g", {});
  map.replaceChildren(...dots, markerLayer);

  function selectAction(action) {
    dots.forEach((dot, index) => dot.classList.toggle("selected", pointActions[index] === action));
    for (const button of legend.querySelectorAll("button")) {
      button.setAttribute("aria-pressed", button.textContent === action);
    }
    const caption = action ? `Selected: ${action}` : "Select a dot or a legend entry to see its action.";
    getElement("caption").replaceChildren(...insertWordBreaks(caption));
  }

  // A dot is too small for a touch target, so a click selects the nearest one.
  map.onclick = (event) => {
    const click = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
    const distances = points.map((point) => Math.hypot(scaleX(point) - click.x, scaleY(point) - click.y));
    selectAction(pointActions[distances.indexOf(Math.min(...distances))]);
  };

  const buttons = legendActions.map((action) => {
    const attributes = { type: "button", style: `--swatch:${getColor(action)}` };
    const button = createElement("button", attributes, createElement("span", {}, action));
    button.onclick = () => selectAction(action);
    return button;
  });
  const defaultEntry = createElement("span", { style: `--swatch:${DEFAULT_COLOR}` }, "other actions");
  legend.replaceChildren(...buttons, defaultEntry);
  selectAction(null);

  return (selectedNumber) => {
    const markedTurns = selectMarkedTurns(anchoredTurns, selectedNumber);
    markerLayer.replaceChildren(...createMarkerElements(markedTurns, selectedNumber, onSelectTurn));
    getElement("marker-range").textContent =
      markedTurns.length < turns.length
        ? `The map shows turns ${markedTurns[0].turnNumber} to ${markedTurns.at(-1).turnNumber}, around the selected turn.`
        : "";
  };
}
