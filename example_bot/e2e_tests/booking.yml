# Run these with `rasa-mtrl test`. docs/testing.md describes the format.
fixtures:
- starts_in_vienna:
  - origin: Vienna

test_cases:
- test_case: a work trip is booked with an invoice
  steps:
  - user: I'd like to book a train
  - utter: utter_ask_purpose
  - user: it's for work
  - utter: utter_ask_destination
  - user: Rome
  - slot_was_set:
    - destination: Rome
  - user: from Paris
  - utter: utter_ask_day
  - user: on Friday
  - bot: So that's Paris to Rome, leaving Friday. Shall I book it?
  - user: yes please
  - utter: utter_booked
  - utter: utter_offer_invoice

- test_case: the form skips a slot that is already filled
  fixtures: [starts_in_vienna]
  steps:
  - user: I'm going on holiday
  - user: to Berlin
  - slot_was_not_set: [origin]
  - utter: utter_ask_day

- test_case: a corrected day is confirmed before it is booked
  steps:
  - user: I need to go from Paris to Rome on Friday
  - user: for fun
  - utter: utter_confirm_trip
  - user: make it Monday
    assertions:
    - slot_was_set:
      - {name: day, value: Monday}
    - bot_uttered:
        text_matches: leaving Monday
    - action_not_executed: utter_booked
  - user: "yes"
  - utter: utter_booked
  - utter: utter_offer_tips

- test_case: a no books nothing
  steps:
  - user: I need to go from Paris to Rome on Friday
  - user: for work
  - user: no, don't
    assertions:
    - action_executed: utter_not_booked
    - bot_did_not_utter:
        utter_name: utter_booked

- test_case: a correction and a yes with a question need no story
  steps:
  - user: I need to go from Paris to Rome on Monday
  - user: it's for a conference
  - user: better Tuesday
  - bot: So that's Paris to Rome, leaving Tuesday. Shall I book it?
  - user: Yes. Can I take my bicycle?
    assertions:
    - bot_uttered: {utter_name: utter_booked}
    - bot_uttered: {utter_name: utter_luggage}
