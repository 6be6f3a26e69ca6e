version: "3.1"
intents:
- greet
- order: {use_entities: [drink]}
- thanks
- faq
entities:
- drink
- city: {roles: [home], groups: ["1"]}
slots:
  drink:
    type: text
    mappings:
    - type: from_entity
      entity: drink
      conditions: [{active_loop: null}]
  size:
    type: categorical
    values: [small, large]
    mappings: [{type: custom}]
  cups: {type: float, max_value: 10, mappings: [{type: custom}]}
  member: {type: bool, initial_value: false, mappings: [{type: custom}]}
  extras: {type: list, mappings: [{type: custom}]}
  note: {type: any, mappings: [{type: custom}]}
forms:
  order_form:
    required_slots: [drink]
actions:
- action_brew: {send_domain: true}
responses:
  utter_greet:
  - text: "Hello \U0001F600"
    buttons: [{title: Tea, payload: /order}]
  - text: Welcome back
    condition: [{type: slot, name: member, value: true}]
  utter_ask_drink:
  - custom: {menu: [tea, coffee]}
session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: true
