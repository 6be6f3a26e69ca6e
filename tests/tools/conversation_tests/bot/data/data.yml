version: "3.1"
nlu:
- intent: greet
  examples: |
    - hello
    - good morning
- intent: check_balance
  examples: |
    - balance
    - how much
- intent: transfer
  examples: |
    - transfer
    - send money
rules:
- rule: greet
  steps:
  - intent: greet
  - action: utter_greet
- rule: check the balance
  steps:
  - intent: check_balance
  - action: action_check_balance
  - action: utter_balance
- rule: start a transfer
  steps:
  - intent: transfer
  - action: transfer_form
  - active_loop: transfer_form
- rule: submit the transfer
  condition:
  - active_loop: transfer_form
  steps:
  - action: transfer_form
  - active_loop: null
  - slot_was_set: [{requested_slot: null}]
  - action: action_transfer
