version: "3.1"

session_config:
  session_expiration_time: 60
  carry_over_slots_to_new_session: false

intents:
- greet
- goodbye
- thank
- affirm
- deny
- stop
- ask_abilities
- ask_luggage
- ask_refund
- ask_price
- ask_how_are_you
- ask_identity
- ask_joke
- compliment
- hesitate
- out_of_scope
- inform:
    use_entities: []
- book_trip:
    use_entities: []
- travel_for_work:
    use_entities: []
- travel_for_fun:
    use_entities: []

entities:
- city:
    roles: [origin, destination]
- day

# No slot steers the dialogue: what the trip is for is remembered by the policy alone.
slots:
  origin:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: city, role: origin}
    - type: from_entity
      entity: city
      conditions: [{active_loop: trip_form, requested_slot: origin}]
  destination:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: city, role: destination}
    - type: from_entity
      entity: city
      conditions: [{active_loop: trip_form, requested_slot: destination}, {active_loop: null}]
  day:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: day}
  planning:
    type: bool
    influence_conversation: false
    mappings:
    - {type: from_intent, intent: [book_trip, inform, travel_for_work, travel_for_fun], value: true}

forms:
  trip_form:
    required_slots: [destination, origin, day]

responses:
  utter_greet:
  - text: Hello, I'm Juniper, and I book train trips across Europe. Where would you like to go?
  - text: Hello again, Juniper here.
    condition: [{type: slot, name: planning, value: true}]
  utter_abilities:
  - text: I can book a train trip, and tell you about luggage and refunds. Try "from Paris to Rome on Friday".
  utter_ask_purpose:
  - text: Is this trip for work or for fun?
  utter_ask_destination:
  - text: Which city are you going to?
  utter_ask_origin:
  - text: And where do you set off from?
  utter_ask_day:
  - text: Which day would you like to travel?
  utter_confirm_trip:
  - text: "So that's {origin} to {destination}, leaving {day}. Shall I book it?"
  utter_booked:
  - text: Done! Your seat to {destination} is reserved.
  utter_not_booked:
  - text: No problem, nothing is booked. To change the trip, tell me the new cities or day.
  utter_offer_invoice:
  - text: Since you're travelling for work, would you like an invoice for your employer?
  utter_invoice:
  - text: The invoice will be attached to your ticket.
  utter_offer_tips:
  - text: Since you're travelling for fun, would you like a tip for your first day?
  utter_tip:
  - text: Leave your bags at the station, find the nearest market, and eat whatever has the longest queue.
  utter_good_trip:
  - text: Then you're all set. Have a wonderful trip!
  utter_luggage:
  - text: Two suitcases and a small bag travel free. A bicycle needs a ticket of its own.
  utter_refund:
  - text: You get a full refund if you cancel by the day before you leave.
  utter_price:
  - text: I don't have the fares. You see yours on the reservation, before you pay anything.
  utter_fine:
  - text: Running on time, thank you!
  utter_identity:
  - text: I'm Juniper, a bot with a soft spot for trains.
  utter_joke:
  - text: I'd tell you one about the night train, but it takes nine hours to get there.
  utter_flattered:
  - text: That's kind of you.
  utter_out_of_scope:
  - text: That's beyond me, I'm afraid. I only know about train trips, luggage and refunds.
  utter_no_hurry:
  - text: Take your time.
  utter_noted:
  - text: Noted.
  utter_ask_continue:
  - text: We can stop here, but your trip is nearly ready. Shall we finish booking it?
  utter_stopped:
  - text: All right, I've dropped that trip. Nothing is booked.
  utter_nothing_to_stop:
  - text: We're not in the middle of a booking, and I can't cancel one that is already made.
  utter_welcome:
  - text: My pleasure!
  - text: You're very welcome.
  utter_goodbye:
  - text: Goodbye, and safe travels!
  utter_rephrase:
  - text: Sorry, I didn't catch that. I know about train trips, luggage and refunds. Could you put it another way?
  utter_default:
  - text: Sorry, I'm not sure what to do with that. If I asked you something, could you answer in other words? Or say "book a trip".
