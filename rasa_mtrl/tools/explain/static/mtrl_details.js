"use strict";
// The part of an action's card that explains MTRLPolicy, whose prediction is not always the winner.

const MAX_LISTED_ACTIONS = 12;

// Return the action that the rankings of `turn` explain, or undefined if they explain none.
function getExplainedAction(turn) {
  return turn.mtrl_action ? turn.top_actions[0]?.[0] : undefined;
}

function describeAbstention(turn) {
  const firstChoice = turn.top_actions[0]?.[0];
  if (firstChoice && firstChoice === turn.active_form) {
    return `MTRLPolicy has no prediction, because its stories continue ${firstChoice}, which rejected the message.`;
  }
  if (turn.allowed_actions?.length === 0) return "MTRLPolicy has no prediction, because no story matches.";
  return "MTRLPolicy has no prediction.";
}

function describeOutcome(turn) {
  const action = turn.mtrl_action;
  if (!action) return describeAbstention(turn);
  if (turn.is_mtrl_winner) return `MTRLPolicy chose ${action}.`;
  if (action === turn.predicted) return `${turn.policy} chose ${action}, and MTRLPolicy agrees.`;
  if (turn.is_below_threshold) return `MTRLPolicy predicted ${action}, but did not reach the fallback threshold.`;
  return `MTRLPolicy predicted ${action}, but ${turn.policy} overruled it.`;
}

function describeDetails(turn) {
  const action = getExplainedAction(turn);
  if (!action) return "";
  const prefix = action === turn.mtrl_action ? "" : `Its stories alone lead to ${action}. `;
  if (action !== turn.predicted) return `${prefix}The details below explain ${action}, not ${turn.predicted}.`;
  return turn.is_mtrl_winner ? "" : `${prefix}The details below are MTRLPolicy's reasons.`;
}

function formatAllowedActions(actions) {
  if (actions === null) return "Any action.";
  if (!actions.length) return "No action, because no story matches.";
  const listing = actions.slice(0, MAX_LISTED_ACTIONS).join(", ");
  const omittedCount = actions.length - MAX_LISTED_ACTIONS;
  return omittedCount > 0 ? `${listing} and ${omittedCount} more` : listing;
}

function createRankingColumns(turn, conversation) {
  const actionBars = turn.top_actions.map(([action, probability]) => createBar(action, probability));
  const columns = [createColumn("Top actions from the stories", actionBars)];
  if (turn.influential_turns) {
    const turnBars = turn.influential_turns.map(([index, influence]) => {
      const { label, text } = conversation.turns[index];
      return createBar(`${index + 1}. ${label ?? text}`, influence);
    });
    columns.push(createColumn("Most influential turns", turnBars, "No single turn."));
  }
  return columns;
}

// Return the elements that explain MTRLPolicy's prediction, or none if it was not run.
function createMtrlDetails(turn, conversation) {
  if (!turn.top_actions) return [];
  const outcome = createElement("b", {}, describeOutcome(turn));
  const elements = [createElement("p", { class: "wide outcome" }, outcome, ` ${describeDetails(turn)}`)];
  if (turn.mtrl_action) elements.push(createColumn("Allowed actions", [formatAllowedActions(turn.allowed_actions)]));
  if (getExplainedAction(turn)) elements.push(...createRankingColumns(turn, conversation));
  const storyBars = turn.nearest_stories.map(([name, action, similarity]) => createBar(name, similarity, action));
  const storiesColumn = createColumn("Nearest training stories, by similarity", storyBars);
  storiesColumn.className = "wide";
  return [...elements, storiesColumn];
}
