version: "3.1"
intents: [greet, check_balance, transfer, inform, unanswered]
entities: [recipient]
slots:
  balance: {type: float, influence_conversation: false, mappings: [{type: custom}]}
  is_premium: {type: bool, influence_conversation: false, mappings: [{type: custom}]}
  recipient:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: recipient}
    - type: from_text
      conditions: [{active_loop: transfer_form, requested_slot: recipient}]
forms:
  transfer_form: {required_slots: [recipient]}
actions: [action_check_balance, action_transfer, validate_transfer_form]
responses:
  utter_greet:
  - text: Hello.
    buttons:
    - {title: Balance, payload: /check_balance}
    - {title: Transfer, payload: /transfer}
  - text: Hi.
  - text: Hey.
  - text: Welcome back.
    condition: [{type: slot, name: is_premium, value: true}]
  utter_balance: [{text: "You have {balance} euros."}]
  utter_ask_recipient: [{text: To whom}]
  utter_default: [{text: Sorry}]
