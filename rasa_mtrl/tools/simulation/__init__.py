"""A simulated user who writes to a trained bot, and a judgement of each conversation's outcome.

- A goal is one path through the stories and rules, which the user pursues.
- A variation is a deviation from the goal, such as a correction or a digression.
- A case is a goal, a variation and a seed for the wording. A plan is the list of a bot's cases.
- A confirmation is a yes on which the bot acts. That action is the confirmed action.

The package reads only the bot's files and the observations of `ConversationDriver`. It imports none
of the policy's or the classifier's inferences, so it judges every Rasa model by the same standard.
"""
