"use strict";
// The URL fragment holds the view state: the conversation, the turn and the search query.
// A conversation is identified by its name, and by its variant key if the name is not unique.
// Turns are numbered from 1, and turn 0 means that no turn is selected.

const isErrorTurn = (turn, conversation) => turn.is_mismatch || (conversation.is_real && turn.is_fallback);

function createEntry(conversation, index) {
  const turnTexts = conversation.turns.map((turn) => [turn.label, turn.predicted, turn.text].join(" ").toLowerCase());
  return {
    conversation,
    variant: explanation.variant_keys[index],
    pageNumber: index + 1,
    errorTurns: findTurnNumbers(conversation.turns, (turn) => isErrorTurn(turn, conversation)),
    turnTexts,
    searchText: [conversation.name.toLowerCase(), ...turnTexts].join(" "),
  };
}

function findTurnNumbers(turns, predicate) {
  return turns.flatMap((turn, index) => (predicate(turn) ? [index + 1] : []));
}

// Conversations with errors come first.
const entries = explanation.conversations
  .map(createEntry)
  .sort((first, second) => Math.sign(second.errorTurns.length) - Math.sign(first.errorTurns.length));

// `name` may also be the number of a conversation in the order of the page's data.
function findEntry(name, variant) {
  if (name === null) return entries[0];
  const namedEntries = entries.filter((entry) => entry.conversation.name === name);
  return (
    namedEntries.find((entry) => entry.variant === variant) ??
    namedEntries[0] ??
    entries.find((entry) => String(entry.pageNumber) === name)
  );
}

// `missingName` is the conversation of the URL if the page does not have it, and otherwise null.
function readViewState() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const name = parameters.get("conversation");
  const entry = findEntry(name, parameters.get("variant") ?? "");
  return {
    entry: entry ?? entries[0],
    turn: (entry && Number(parameters.get("turn"))) || 0,
    search: parameters.get("search") ?? "",
    missingName: entry ? null : name,
  };
}

function writeViewState(changes, historyMethod) {
  const { entry, turn, search } = { ...readViewState(), ...changes };
  const parameters = { conversation: entry.conversation.name, variant: entry.variant, turn, search };
  const fragment = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  history[historyMethod](null, "", `#${fragment}`);
}
