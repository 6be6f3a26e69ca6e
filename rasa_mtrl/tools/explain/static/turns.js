"use strict";
// Render the turns of one conversation as cards.

const RESERVED_LABELS = new Map([
  ["<unknown>", "out of scope"],
  ["<text>", "an end-to-end text"],
]);
// The keys are the values of `RepairType`.
const REPAIR_DESCRIPTIONS = new Map([
  ["correction", "the message has a new value for a filled slot."],
  ["refused_correction", "a new value is ambiguous or comes after a commit, so it is discarded."],
  ["repeated_request", "the request is answered again."],
  ["repetition", "the previous responses are sent again."],
  ["failed_repetition", "there is no response that can be sent again."],
  ["form_exit", "a stop leaves the form."],
  ["refusal", "the refusal gets the response that other confirmations have."],
  ["supplied_value", "the yes came with the value that the story asks for next."],
  ["secondary_intent", "a secondary intent is answered."],
  ["deferred_message", "the primary intent is answered after the secondary intents."],
  ["deferred_restart", "the restart follows the answers to the secondary intents."],
]);

const formatPercent = (fraction) => `${Math.round(100 * fraction)}%`;
const formatLabel = (label) => RESERVED_LABELS.get(label) ?? label;
const formatPair = ([name, value]) => `${name}: ${value}`;
const formatPairs = (pairs) => pairs.map(formatPair).join(", ");

// Return a titled column that shows `emptyText` if it has no rows.
function createColumn(title, rows, emptyText = "") {
  return createElement("div", {}, createElement("h4", {}, title), ...(rows.length ? rows : [emptyText]));
}

function createBar(name, fraction, subtitle) {
  const label = createElement("span", {}, formatLabel(name));
  if (subtitle) label.append(createElement("small", {}, subtitle));
  const style = `--fraction:${formatPercent(Math.max(fraction, 0))}`;
  return createElement("div", { class: "bar", style }, label, createElement("b", {}, formatPercent(fraction)));
}

function createSegment([text, influence]) {
  if (!influence) return createElement("span", {}, text);
  const attributes = { style: `--weight:${Math.sqrt(influence)}`, title: formatPercent(influence) };
  return createElement("span", attributes, text);
}

function describeMessage(turn) {
  const sentences = [];
  if (turn.text && turn.label) {
    const confidence = turn.confidence < 1 ? ` at ${formatPercent(turn.confidence)}` : "";
    sentences.push(`Intent: ${turn.label}${confidence}.`);
  }
  if (turn.secondary_intents.length) sentences.push(`Secondary intents: ${turn.secondary_intents.join(", ")}.`);
  if (turn.intent_act) sentences.push(`Dialogue act of the intent: ${turn.intent_act}.`);
  if (turn.entities.length) sentences.push(`Entities: ${formatPairs(turn.entities)}.`);

  const policyOutputs = [];
  if (turn.policy_intents?.length) {
    const [intent, probability] = turn.policy_intents[0];
    policyOutputs.push(`${formatLabel(intent)} at ${formatPercent(probability)}`);
  }
  if (turn.policy_entities?.length) policyOutputs.push(formatPairs(turn.policy_entities));
  if (policyOutputs.length) sentences.push(`MTRLPolicy's auxiliary heads: ${policyOutputs.join(", ")}.`);

  if (turn.segments?.some(([, influence]) => influence)) {
    const target = turn.is_text_encoded ? "MTRLPolicy's next prediction" : "only the intent head";
    sentences.push(`Highlighted words influence ${target}.`);
  }
  return sentences.join(" ");
}

function createUserCard(turn, turnNumber) {
  const segments = turn.segments ?? [[turn.text ?? `/${turn.label}`, 0]];
  const prefix = createElement("b", {}, `${turnNumber}. ${turn.is_inserted ? "Inserted by repair" : "User"}: `);
  return createElement(
    "div",
    { class: "card turn user", tabindex: -1 },
    createElement("div", { class: "message" }, prefix, ...segments.map(createSegment)),
    createElement("div", { class: "muted" }, describeMessage(turn)),
  );
}

function formatActionHeading(turn, conversation) {
  if (!turn.label) return `Next: ${turn.predicted}`;
  if (!turn.is_mismatch) return `Bot: ${turn.label}`;
  return `${conversation.is_real ? "The bot ran" : "Expected"} ${turn.label}`;
}

function formatDecision(turn, conversation) {
  if (!turn.policy) return "Rasa stopped the bot at its limit of consecutive actions";
  const source = turn.is_below_threshold
    ? "as no policy reached the threshold"
    : `by ${turn.policy} at ${formatPercent(turn.confidence)}`;
  if (!turn.is_mismatch) return source;
  return `${conversation.is_real ? "this model predicts" : "predicted"} ${turn.predicted}, ${source}`;
}

function describeIntervention(turn) {
  const sentences = [];
  if (turn.repair) sentences.push(`Repair: ${REPAIR_DESCRIPTIONS.get(turn.repair)}`);
  if (turn.is_repeated_question) {
    sentences.push("MTRLPolicy repeats the open question, so that the reply directly follows it.");
  }
  if (turn.overridden_policies.length) {
    sentences.push(`MTRLPolicy overrides ${turn.overridden_policies.join(" and ")} to protect consent.`);
  }
  return sentences.join(" ");
}

function createPolicyRow([policy, action, confidence], turn) {
  if (!action) return createElement("div", { class: "bar muted" }, `${policy} has no prediction`);
  return createBar(policy, confidence, action === turn.predicted ? action : `${action} (overruled)`);
}

function createSlotColumn(turn, slots) {
  const pairs = Object.entries(slots).filter(([, value]) => value !== "null");
  if (turn.active_form) pairs.unshift(["active form", turn.active_form]);
  const rows = pairs.map((pair) => createElement("div", {}, formatPair(pair)));
  return createColumn("Slots", rows, "No slot is set.");
}

function getActionCssClass(turn) {
  if (turn.is_mismatch) return "high";
  if (turn.is_fallback) return "medium";
  return turn.label === ACTION_LISTEN ? "action-listen" : "";
}

function createActionCard(turn, turnNumber, conversation, slots) {
  const heading = createElement("b", {}, `${turnNumber}. ${formatActionHeading(turn, conversation)}`);
  const summary = createElement("summary", {}, heading, `, ${formatDecision(turn, conversation)}`);
  if (turn.text) summary.append(createElement("div", { class: "message" }, turn.text));
  const note = describeIntervention(turn);
  if (note) summary.append(createElement("div", { class: "muted" }, note));
  const policyRows = turn.policy_predictions.map((prediction) => createPolicyRow(prediction, turn));
  const columns = createElement(
    "div",
    { class: "explanation" },
    createColumn("Policy predictions", policyRows, "No policy was run."),
    createSlotColumn(turn, slots),
    ...createMtrlDetails(turn, conversation),
  );
  const card = createElement("details", { class: `card turn ${getActionCssClass(turn)}` }, summary, columns);
  card.open = turn.is_mismatch || turn.is_fallback;
  return card;
}

function renderTurns(conversation) {
  const slots = {};
  const cards = conversation.turns.map((turn, index) => {
    if (turn.speaker === "user") return createUserCard(turn, index + 1);
    Object.assign(slots, turn.slot_changes);
    return createActionCard(turn, index + 1, conversation, slots);
  });
  getElement("conversation-name").replaceChildren(...insertWordBreaks(conversation.name));
  getElement("turns").replaceChildren(...cards);
}
