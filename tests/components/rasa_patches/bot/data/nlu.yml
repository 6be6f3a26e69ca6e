version: "3.1"
nlu:
- intent: greet
  examples: |
    - hello
    - good morning
- intent: order
  examples: |
    - one [tea](drink) please
    - a [café]{"entity": "drink", "value": "coffee"} to [Oslo]{"entity": "city", "role": "home"}
- intent: thanks
  metadata: {source: chat}
  examples:
  - text: thank you
    metadata: {mood: good}
- intent: faq/hours
  examples: |
    - when are you open
- synonym: coffee
  examples: |
    - espresso
- regex: cups
  examples: |
    - \d+
- lookup: drink
  examples: |
    - cocoa
responses:
  utter_faq/hours:
  - text: All day
