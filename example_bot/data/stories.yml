version: "3.1"
stories:
# Each of these is answered anywhere: first, after a question, or inside the form.
- story: greeting
  steps:
  - intent: greet
  - action: utter_greet

- story: abilities
  steps:
  - intent: ask_abilities
  - action: utter_abilities

- story: thanks
  steps:
  - intent: thank
  - action: utter_welcome

- story: luggage
  steps:
  - intent: ask_luggage
  - action: utter_luggage

- story: refunds
  steps:
  - intent: ask_refund
  - action: utter_refund

- story: fares
  steps:
  - intent: ask_price
  - action: utter_price

- story: how are you
  steps:
  - intent: ask_how_are_you
  - action: utter_fine

- story: who are you
  steps:
  - intent: ask_identity
  - action: utter_identity

- story: a joke
  steps:
  - intent: ask_joke
  - action: utter_joke

- story: a compliment
  steps:
  - intent: compliment
  - action: utter_flattered

- story: no answer yet
  steps:
  - intent: hesitate
  - action: utter_no_hurry

- story: something else
  steps:
  - intent: out_of_scope
  - action: utter_out_of_scope

- story: nothing to stop
  steps:
  - intent: stop
  - action: utter_nothing_to_stop

- story: a trip is wanted
  steps:
  - or:
    - intent: book_trip
    - intent: inform
  - action: utter_ask_purpose
  - checkpoint: purpose_asked

# One story is enough to show that a question is asked again after an aside.
- story: luggage before the purpose
  steps:
  - intent: book_trip
  - action: utter_ask_purpose
  - intent: ask_luggage
  - action: utter_luggage
  - action: utter_ask_purpose
  - checkpoint: purpose_asked

- story: a yes or a no is no purpose
  steps:
  - intent: book_trip
  - action: utter_ask_purpose
  - or:
    - intent: affirm
    - intent: deny
  - action: utter_ask_purpose
  - checkpoint: purpose_asked

- story: second thoughts before the purpose
  steps:
  - checkpoint: purpose_asked
  - intent: stop
  - action: utter_stopped
  - action: action_restart

# What the trip is for, said before the form, decides the offer after it. `action_restart` then
# empties the slots for the next trip.
- story: work trip, once asked
  steps:
  - checkpoint: purpose_asked
  - intent: travel_for_work
  - action: trip_form
  - active_loop: trip_form
  - checkpoint: work_form_open

- story: work trip, said at once
  steps:
  - intent: travel_for_work
  - action: trip_form
  - active_loop: trip_form
  - checkpoint: work_form_open

- story: work trip, straight through the form
  steps:
  - checkpoint: work_form_open
  - active_loop: null
  - checkpoint: work_form_filled

- story: work trip, asked for again in the form
  steps:
  - checkpoint: work_form_open
  - or:
    - intent: book_trip
    - intent: travel_for_work
  - action: utter_noted
  - action: trip_form
  - active_loop: null
  - checkpoint: work_form_filled

- story: work trip after all
  steps:
  - intent: travel_for_fun
  - action: trip_form
  - active_loop: trip_form
  - intent: travel_for_work
  - action: utter_noted
  - action: trip_form
  - active_loop: null
  - checkpoint: work_form_filled

- story: work trip, nearly stopped
  steps:
  - checkpoint: work_form_open
  - intent: stop
  - action: utter_ask_continue
  - intent: affirm
  - action: trip_form
  - active_loop: null
  - checkpoint: work_form_filled

- story: work trip, stopped
  steps:
  - checkpoint: work_form_open
  - intent: stop
  - action: utter_ask_continue
  - or:
    - intent: deny
    - intent: stop
  - action: utter_stopped
  - action: action_restart

# No story has a correction: a new city or day at the summary leads back to the summary by itself.
- story: work trip, ready to confirm
  steps:
  - checkpoint: work_form_filled
  - action: utter_confirm_trip
  - checkpoint: work_summed_up

- story: work trip, declined
  steps:
  - checkpoint: work_summed_up
  - intent: deny
  - action: utter_not_booked

- story: work trip, dropped at the last moment
  steps:
  - checkpoint: work_summed_up
  - intent: stop
  - action: utter_stopped
  - action: action_restart

- story: work trip, confirmed
  steps:
  - checkpoint: work_summed_up
  - intent: affirm
  - action: utter_booked
  - action: utter_offer_invoice
  - checkpoint: work_booked

- story: work trip, offer taken
  steps:
  - checkpoint: work_booked
  - intent: affirm
  - action: utter_invoice
  - action: utter_good_trip
  - action: action_restart

- story: work trip, offer declined
  steps:
  - checkpoint: work_booked
  - intent: deny
  - action: utter_good_trip
  - action: action_restart

- story: holiday trip, once asked
  steps:
  - checkpoint: purpose_asked
  - intent: travel_for_fun
  - action: trip_form
  - active_loop: trip_form
  - checkpoint: fun_form_open

- story: holiday trip, said at once
  steps:
  - intent: travel_for_fun
  - action: trip_form
  - active_loop: trip_form
  - checkpoint: fun_form_open

- story: holiday trip, straight through the form
  steps:
  - checkpoint: fun_form_open
  - active_loop: null
  - checkpoint: fun_form_filled

- story: holiday trip, asked for again in the form
  steps:
  - checkpoint: fun_form_open
  - or:
    - intent: book_trip
    - intent: travel_for_fun
  - action: utter_noted
  - action: trip_form
  - active_loop: null
  - checkpoint: fun_form_filled

- story: holiday trip after all
  steps:
  - intent: travel_for_work
  - action: trip_form
  - active_loop: trip_form
  - intent: travel_for_fun
  - action: utter_noted
  - action: trip_form
  - active_loop: null
  - checkpoint: fun_form_filled

- story: holiday trip, ready to confirm
  steps:
  - checkpoint: fun_form_filled
  - action: utter_confirm_trip
  - checkpoint: fun_summed_up

- story: holiday trip, declined
  steps:
  - checkpoint: fun_summed_up
  - intent: deny
  - action: utter_not_booked

- story: holiday trip, dropped at the last moment
  steps:
  - checkpoint: fun_summed_up
  - intent: stop
  - action: utter_stopped
  - action: action_restart

- story: holiday trip, confirmed
  steps:
  - checkpoint: fun_summed_up
  - intent: affirm
  - action: utter_booked
  - action: utter_offer_tips
  - checkpoint: fun_booked

- story: holiday trip, offer taken
  steps:
  - checkpoint: fun_booked
  - intent: affirm
  - action: utter_tip
  - action: utter_good_trip
  - action: action_restart

- story: holiday trip, offer declined
  steps:
  - checkpoint: fun_booked
  - intent: deny
  - action: utter_good_trip
  - action: action_restart
