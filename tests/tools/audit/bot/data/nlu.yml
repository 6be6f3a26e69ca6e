version: "3.1"
nlu:
- intent: greet
  examples: |
    - hello
    - hi
    - hello there
    - good morning
    - good evening
    - hi there
- intent: affirm
  examples: |
    - yes
    - yes please
    - yes I would
    - sure
    - sure thing
    - oh yes
- intent: deny
  examples: |
    - no
    - no thanks
    - no I would not
    - nope
    - oh no
    - no need
- intent: stop
  examples: |
    - stop
    - stop it
    - please stop
    - cancel
    - cancel it
    - cancel that
- intent: order
  examples: |
    - I want to order [roses](flower)
    - order some [roses](flower) for me
    - I want to order [tulips](flower)
    - I want to order a bunch
    - order a bunch of [tulips](flower)
    - can I order roses
    - can I order a bunch of [lilies](flower)
- intent: ask_hours
  examples: |
    - when are you open
    - when do you open
    - what are your opening hours
    - are you open today
    - when do you close
    - are you open on sunday
    - what time do you open
- intent: ask_price
  examples: |
    - how much is it
    - how much does it cost
    - what is the price
    - what does a bunch cost
    - how much is a bunch
    - tell me the price
    - when are you open today
- intent: complain
  examples: |
    - my flowers were wilted
    - my flowers came late
    - the flowers were wilted and late
    - I have a complaint
    - I want to make a complaint
    - help
- intent: ask_care
  examples: |
    - how do I keep them fresh
    - help
- intent: subscribe
  examples: |
    - deliver every week
    - a weekly delivery please
    - I'd like a weekly delivery
    - sign me up for weekly flowers
    - bring flowers every week
