# A florist bot with intentional defects for the audit to find.
version: "3.1"
intents: [greet, affirm, deny, stop, order, ask_hours, ask_price, complain, ask_care, subscribe, see_offers]
entities: [flower]
slots:
  flower:
    type: text
    influence_conversation: false
    mappings:
    - {type: from_entity, entity: flower}
  price:
    type: text
    influence_conversation: false
    mappings:
    - type: custom
  street:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      not_intent: stop
      conditions: [{active_loop: address_form, requested_slot: street}]
  floor:
    type: text
    influence_conversation: false
    mappings:
    - type: from_text
      conditions: [{active_loop: address_form, requested_slot: floor}]
forms:
  address_form:
    required_slots: [street, floor]
actions: [action_look_up_price]
responses:
  utter_greet:
  - text: Welcome to the florist's.
    buttons:
    - {title: Opening hours, payload: /ask_hours}
    - {title: Offers, payload: /see_offers}
  utter_offer_card:
  - text: One bunch of {flower}. Would you like a card with it?
  utter_card_added:
  - text: I've added a card.
  utter_hours:
  - text: We're open from nine to six.
  utter_price:
  - text: That is {price}.
  utter_water:
  - text: Change the water daily.
  utter_shade:
  - text: Keep them out of the sun.
  utter_ask_street:
  - text: Which street?
  utter_subscribed:
  - text: We'll deliver to {street} every week.
