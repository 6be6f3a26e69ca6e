"""Conversation repair: what MTRLPolicy does in situations for which authors write no story.

A repair starts from the decision that RulePolicy and MTRLPolicy would reach together, and leaves
it unchanged if a story or rule has the situation. It keeps no state outside the tracker.

Terms
-----
step
    An action to predict, with the events that Rasa logs before it.
inserted event
    An event of a step that stands for something that did not happen literally. A secondary intent
    is inserted as a message of its own, so that rules, forms and custom actions treat it as usual.
script
    The actions that follow a step regardless of the stories. They are stored in its metadata.
rerun
    An action that returns to an earlier point. The action mask reads the conversation as if the
    turns since that action's previous run had not happened, so the story continues from there.
summary
    The question that follows a completed form, or a yes/no question that shows slot values.

`planner` tries the repairs in order. Each is a function from a `RepairContext` to a step or None.
"""
