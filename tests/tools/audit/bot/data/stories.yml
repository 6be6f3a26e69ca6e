version: "3.1"
stories:
- story: order with a card
  steps:
  - intent: order
  - action: utter_offer_card
  - intent: affirm
  - action: utter_card_added
- story: greet
  steps:
  - intent: greet
  - action: utter_greet
- story: price
  steps:
  - intent: ask_price
  - action: action_look_up_price
  - action: utter_price
- story: water
  steps:
  - intent: ask_care
  - action: utter_water
- story: shade
  steps:
  - intent: ask_care
  - action: utter_shade

rules:
- rule: hours
  steps:
  - intent: ask_hours
  - action: utter_hours
- rule: subscribe
  steps:
  - intent: subscribe
  - action: address_form
  - active_loop: address_form
- rule: subscribed
  condition:
  - active_loop: address_form
  steps:
  - action: address_form
  - active_loop: null
  - action: utter_subscribed
