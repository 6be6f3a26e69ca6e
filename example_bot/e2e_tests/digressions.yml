test_cases:
- test_case: the form resumes after a question
  steps:
  - user: I'm travelling for work
  - user: how much luggage can I bring?
    assertion_order_enabled: true
    assertions:
    - bot_uttered: {utter_name: utter_luggage}
    - bot_uttered: {utter_name: utter_ask_destination}

- test_case: a stop in the form drops the trip
  steps:
  - user: I'm travelling for work
  - user: stop
  - utter: utter_ask_continue
  - user: "no"
  - utter: utter_stopped
  - user: hello
  - bot: Hello, I'm Juniper, and I book train trips across Europe. Where would you like to go?
