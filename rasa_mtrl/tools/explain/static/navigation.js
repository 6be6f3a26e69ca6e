"use strict";
// The controls of the page: the conversation menu, the search, and the jumps between turns.
// A target is the {entry, turn} of a jump.

const conversationMenu = getElement("conversations");
const searchBox = getElement("search");
const turnList = getElement("turns");
let renderedEntry;
let renderMarkers;

function findMatchingEntries(query) {
  const matchesQuery = createMatcher(query);
  return entries.filter((entry) => matchesQuery(entry.searchText));
}

function findErrorTargets(query) {
  return findMatchingEntries(query).flatMap((entry) => entry.errorTurns.map((turn) => ({ entry, turn })));
}

// A conversation that matches only by its name, or only across several turns, has the target turn 0.
function findSearchTargets(query) {
  if (!query.trim()) return [];
  return findMatchingEntries(query).flatMap((entry) => {
    const turns = findTurnNumbers(entry.turnTexts, createMatcher(query));
    return (turns.length ? turns : [0]).map((turn) => ({ entry, turn }));
  });
}

// Return a negative number if `target` precedes `origin` on the page, and 0 if they are equal.
function compareTargets(target, origin) {
  if (target.entry === origin.entry) return target.turn - origin.turn;
  return entries.indexOf(target.entry) - entries.indexOf(origin.entry);
}

// Jump to the target after (`direction` 1) or before (-1) the selected turn, and wrap around at the end.
function jumpToAdjacentTarget(findTargets, direction) {
  const state = readViewState();
  const targets = findTargets(state.search);
  if (direction < 0) targets.reverse();
  const target = targets.find((candidate) => direction * compareTargets(candidate, state) > 0) ?? targets[0];
  if (target) jumpToTarget(target);
}

function jumpToTarget(target) {
  updateViewState(target, "pushState");
  if (!revealSelectedTurn()) getElement("conversation-name").focus();
}

function updateViewState(changes, historyMethod) {
  writeViewState(changes, historyMethod);
  renderPage();
}

// Open, focus and scroll to the card of the selected turn, and return whether there is one.
function revealSelectedTurn() {
  const card = turnList.children[readViewState().turn - 1];
  if (!card) return false;
  card.open = true;
  (card.querySelector("summary") ?? card).focus({ preventScroll: true });
  card.scrollIntoView({ block: card.offsetHeight < innerHeight * 0.7 ? "center" : "start" });
  return true;
}

function createMenuOption({ conversation, pageNumber, errorTurns }) {
  if (!errorTurns.length) return new Option(conversation.name, pageNumber);
  const noun = errorTurns.length === 1 ? "error" : "errors";
  return new Option(`${conversation.name} (${errorTurns.length} ${noun})`, pageNumber);
}

function formatMatchCount({ search: query, entry }, matchingEntries) {
  if (!query.trim()) return "";
  const sentences = [`${matchingEntries.length} of ${entries.length} match.`];
  if (!matchingEntries.includes(entry)) sentences.push("The open conversation does not.");
  if (matchingEntries.length) sentences.push("Enter goes to the next match.");
  return sentences.join(" ");
}

function renderErrorNavigation(state) {
  const errors = findErrorTargets(state.search);
  const errorIndex = errors.findIndex((error) => error.entry === state.entry && error.turn === state.turn);
  getElement("error-navigation").hidden = !errors.length;
  getElement("position").textContent =
    errorIndex < 0 ? `${errors.length} in total` : `${errorIndex + 1} of ${errors.length}`;
}

function renderPage() {
  const state = readViewState();
  const matchingEntries = findMatchingEntries(state.search);
  const listedEntries = new Set([...matchingEntries, state.entry]);

  if (searchBox.value !== state.search) searchBox.value = state.search;
  conversationMenu.replaceChildren(...entries.filter((entry) => listedEntries.has(entry)).map(createMenuOption));
  conversationMenu.value = state.entry.pageNumber;
  getElement("match-count").textContent = formatMatchCount(state, matchingEntries);
  getElement("link-notice").hidden = state.missingName === null;
  getElement("missing-name").textContent = state.missingName;
  if (state.entry !== renderedEntry) {
    renderedEntry = state.entry;
    renderTurns(state.entry.conversation);
    renderMarkers = renderMap(state.entry.conversation, (turn) => jumpToTarget({ turn }));
  }
  renderMarkers(state.turn);
  renderErrorNavigation(state);
  [...turnList.children].forEach((card, index) => card.setAttribute("aria-current", index + 1 === state.turn));
}

// A click selects a card, unless it closes the card. The card toggles only after this handler.
function handleCardClick(event) {
  const card = event.target.closest(".turn");
  if (!card) return;
  const turn = [...turnList.children].indexOf(card) + 1;
  const isClosing = card.open && event.target.closest("summary");
  if (!isClosing) updateViewState({ turn }, "replaceState");
  else if (turn === readViewState().turn) updateViewState({ turn: 0 }, "replaceState");
}

const SHORTCUTS = new Map([
  ["n", () => jumpToAdjacentTarget(findErrorTargets, 1)],
  ["p", () => jumpToAdjacentTarget(findErrorTargets, -1)],
  ["/", () => searchBox.focus()],
]);

function handleShortcut(event) {
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  if (hasModifier || event.target.matches("input, select") || !SHORTCUTS.has(event.key)) return;
  event.preventDefault();
  SHORTCUTS.get(event.key)();
}

function handleSearchKey(event) {
  if (event.key !== "Enter" || event.isComposing) return;
  // The default action would toggle the card that receives the focus.
  event.preventDefault();
  jumpToAdjacentTarget(findSearchTargets, event.shiftKey ? -1 : 1);
}

function restorePage() {
  renderPage();
  revealSelectedTurn();
}

history.scrollRestoration = "manual";
getElement("next").onclick = SHORTCUTS.get("n");
getElement("previous").onclick = SHORTCUTS.get("p");
conversationMenu.onchange = () => {
  const entry = entries.find(({ pageNumber }) => String(pageNumber) === conversationMenu.value);
  updateViewState({ entry, turn: 0 }, "pushState");
};
searchBox.oninput = () => updateViewState({ search: searchBox.value }, "replaceState");
searchBox.onkeydown = handleSearchKey;
turnList.onclick = handleCardClick;
addEventListener("keydown", handleShortcut);
// After these events the browser restores stale values of the controls, so rendering is deferred.
for (const eventName of ["popstate", "pageshow"]) addEventListener(eventName, () => setTimeout(restorePage));
restorePage();
