version: "3.1"
rules:
- rule: ask again when the message is not understood
  steps:
  - intent: nlu_fallback
  - action: utter_rephrase

- rule: say goodbye
  steps:
  - intent: goodbye
  - action: utter_goodbye
  - action: action_restart
