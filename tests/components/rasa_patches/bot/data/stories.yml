version: "3.1"
stories:
- story: order
  metadata: {author: Ada}
  steps:
  - intent: greet
  - action: utter_greet
  - intent: order
    user: 'one [tea]{"entity": "drink"}'
  - slot_was_set:
    - size: large
    - cups: 2
    - extras: [milk]
    - note: {hot: true}
    - drink
  - action: action_brew
  - checkpoint: served
- story: after serving
  steps:
  - checkpoint: served
    slot_was_set: [{size: large}]
  - or:
    - intent: thanks
    - intent: order
      entities: [drink, {city: Oslo, role: home}]
  - action: utter_greet
- story: conflicts with order
  steps:
  - intent: greet
  - action: action_brew
- story: conflicts only in a short history
  steps:
  - user: anyone there
  - bot: Yes, hello
  - intent: thanks
  - action: utter_greet
  - intent: faq
  - action: utter_faq
  - intent: thanks
  - action: action_brew
rules:
- rule: finish the form
  wait_for_user_input: false
  condition:
  - active_loop: order_form
  steps:
  - action: order_form
  - active_loop: null
  - slot_was_set: [{requested_slot: null}]
  - action: action_brew
