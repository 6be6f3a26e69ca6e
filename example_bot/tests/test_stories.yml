version: "3.1"
stories:
- story: small talk, then a work trip with its questions in another order
  steps:
  - intent: greet
    user: |-
      hi Juniper
  - action: utter_greet
  - intent: ask_abilities
    user: |-
      what can you help me with
  - action: utter_abilities
  - intent: book_trip
    user: |-
      I need a train to [Vienna]{"entity": "city", "role": "destination"}
  - action: utter_ask_purpose
  - intent: travel_for_work
    user: |-
      it is for a conference
  - action: trip_form
  - active_loop: trip_form
  - intent: ask_luggage
    user: |-
      can I take a big suitcase
  - action: utter_luggage
  - action: trip_form
  - intent: ask_refund
    user: |-
      could I get a refund later
  - action: utter_refund
  - action: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: affirm
    user: |-
      yes please
  - action: utter_booked
  - action: utter_offer_invoice
  - intent: affirm
    user: |-
      sure
  - action: utter_invoice
  - action: utter_good_trip
  - action: action_restart
  - intent: thank
    user: |-
      thanks a lot
  - action: utter_welcome

- story: a holiday with a doubt and a question
  steps:
  - intent: ask_refund
    user: |-
      are tickets refundable
  - action: utter_refund
  - intent: book_trip
    user: |-
      book me from [Lisbon]{"entity": "city", "role": "origin"} to [Madrid]{"entity": "city", "role": "destination"}
  - action: utter_ask_purpose
  - intent: travel_for_fun
    user: |-
      just a holiday
  - action: trip_form
  - active_loop: trip_form
  - intent: stop
    user: |-
      wait, stop
  - action: utter_ask_continue
  - intent: affirm
    user: |-
      ok yes
  - action: trip_form
  - intent: ask_luggage
    user: |-
      how many bags can I bring
  - action: utter_luggage
  - action: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: inform
    user: |-
      make it [Tuesday](day)
  - slot_was_set:
    - day: Tuesday
  - action: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: affirm
    user: |-
      go ahead
  - action: utter_booked
  - action: utter_offer_tips
  - intent: deny
    user: |-
      no thanks
  - action: utter_good_trip
  - action: action_restart
  - intent: goodbye
    user: |-
      bye for now
  - action: utter_goodbye
  - action: action_restart

- story: a work trip and then a holiday
  steps:
  - intent: travel_for_work
  - action: trip_form
  - active_loop: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: affirm
  - action: utter_booked
  - action: utter_offer_invoice
  - intent: deny
  - action: utter_good_trip
  - action: action_restart
  - intent: book_trip
  - action: utter_ask_purpose
  - intent: travel_for_fun
  - action: trip_form
  - active_loop: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: affirm
  - action: utter_booked
  - action: utter_offer_tips
  - intent: affirm
  - action: utter_tip
  - action: utter_good_trip
  - action: action_restart

- story: a holiday given up, and a work trip instead
  steps:
  - intent: greet
  - action: utter_greet
  - intent: travel_for_fun
  - action: trip_form
  - active_loop: trip_form
  - intent: ask_luggage
  - action: utter_luggage
  - action: trip_form
  - intent: stop
  - action: utter_ask_continue
  - intent: deny
  - action: utter_stopped
  - action: action_restart
  - active_loop: null
  - intent: travel_for_work
  - action: trip_form
  - active_loop: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: inform
    entities:
    - day: Friday
  - slot_was_set:
    - day: Friday
  - action: trip_form
  - active_loop: null
  - action: utter_confirm_trip
  - intent: affirm
  - action: utter_booked
  - action: utter_offer_invoice
