"""The action mask: the set of actions that the written stories allow at a point in a conversation.

The network chooses among the allowed actions. If there are none, the bot falls back.

Terms
-----
The examples refer to this conversation:

    1  user: transfer    bot: utter_ask_send ("Send it?")
    2  user: hours       bot: utter_hours, utter_ask_send
    3  user: affirm      bot: action_send

exchange
    A user message and the bot actions up to the next message. Each line above is one.
prompt
    What an exchange leaves the user to reply to: the form that just ran (written
    `active_loop:<form>`), else its last interrogative action, else its last action. A prompt is
    *open* for as long as a message can reply to it. A *question* is a prompt that waits for a
    reply (`utter_ask_send`). An *open-ended* prompt ("Anything else?") does not wait.
request
    A message that is answered the same way wherever it occurs (`transfer`, `hours`).
reply
    A message that has a meaning only while a particular prompt is open (`affirm`).
topic
    A request and the replies that follow from it (exchanges 1 and 3).
digression
    Turns that interrupt a topic or are irrelevant to later ones, such as a greeting (exchange 2).
    They stay in the history but only break ties between stories.
pending prompt
    The most recent open question, else the active form. A *resumption* is the action that returns
    to it after a digression, by asking the question again or rerunning the form.
feature
    A filled slot or an entity, as a name and a vector of values.
transition
    One bot action of a story, with the dialogue state in which the story takes it. Its *trigger*
    is the intent or action immediately before it. Its *condition* lists the features that it needs.
guarded action
    A custom action that is not declared harmless (`action_send`). It needs the trigger of a story.

Data flow
---------
Training: `exchanges` splits the stories, `story_analysis` builds a `DialogueActIndex`,
`transitions` replays each story through a `DialogueState`, `story_analysis.conditions` infers each
transition's condition, and `open_choices` finds the triggers that are left to the network.

Prediction: `mask` replays the conversation through a `DialogueState`, looks up the transitions
with the same trigger, and selects among them by reply (`matching`), by history (`alignment`) and by
condition. `consent` forbids those that lack consent, and `precedence` says which other policies the
result overrides. Each step queries a `TransitionSet`, so it visits one transition per distinct
action or condition, however many stories share the trigger.

`story_analysis.story_tree` finds conflicts, and decides which stories are written and get a mask.
"""
