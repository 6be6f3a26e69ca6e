version: "3.1"
nlu:
- intent: greet
  examples: |
    - hi
    - hello
    - hey
    - hey there
    - hello there
    - good morning
    - good afternoon
    - good evening
    - hiya
    - hi there
    - hello Juniper
    - morning
    - howdy
    - hi, anyone there?

- intent: goodbye
  examples: |
    - bye
    - goodbye
    - see you
    - see you later
    - bye bye
    - that's all, bye
    - good night
    - talk to you later
    - I have to go
    - have a nice day
    - that will be all
    - until next time

- intent: thank
  examples: |
    - thanks
    - thank you
    - thank you very much
    - many thanks
    - cheers
    - great, thanks
    - thanks for your help
    - that helps, thank you
    - much appreciated
    - thanks so much
    - perfect, thank you
    - you've been a big help

- intent: affirm
  examples: |
    - yes
    - yes please
    - yeah
    - yep
    - sure
    - ok
    - okay
    - of course
    - sounds good
    - go ahead
    - please do
    - that's right
    - correct
    - yes, book it
    - why not
    - absolutely
    - let's finish
    - I'd love that
    - yes, let's continue

- intent: deny
  examples: |
    - no
    - nope
    - no thanks
    - no thank you
    - not really
    - not now
    - I don't think so
    - no need
    - nah
    - rather not
    - that's wrong
    - not this time
    - no, don't book it
    - I don't need one

- intent: stop
  examples: |
    - stop
    - cancel
    - never mind
    - forget it
    - cancel this booking
    - stop the booking
    - I changed my mind
    - let's stop here
    - hold on, stop
    - I don't want to book any more
    - please cancel that
    - quit

- intent: ask_abilities
  examples: |
    - what can you do?
    - help
    - how does this work?
    - what do you do?
    - what are you for?
    - can you help me?
    - what can I ask you?
    - what else can you do?
    - I need some help
    - what do you know about?
    - tell me what you can do
    - what are my options?

- intent: ask_luggage
  examples: |
    - how much luggage can I bring?
    - can I take two suitcases?
    - what is the baggage allowance?
    - is luggage included?
    - can I bring my bike?
    - do bags cost extra?
    - how many bags are allowed?
    - what about luggage?
    - is there room for a large suitcase?
    - wait, can I take a bicycle on board?
    - do I pay for my backpack?
    - what about my bags?

- intent: ask_refund
  examples: |
    - can I get a refund?
    - what is the refund policy?
    - do I get my money back if I cancel?
    - is the ticket refundable?
    - what if my plans change?
    - what happens if I can't travel?
    - how do refunds work?
    - is there a cancellation fee?
    - can I return the ticket later?
    - what about refunds?
    - will I be refunded if I fall ill?
    - can I get my money back?

- intent: ask_price
  examples: |
    - how much is it?
    - how much does a ticket cost?
    - what is the price?
    - what will that cost me?
    - is it expensive?
    - what are the fares?
    - how much do I pay?
    - is there a cheaper ticket?
    - any discounts?
    - how much is the trip?

- intent: ask_how_are_you
  examples: |
    - how are you?
    - how are you doing?
    - how is it going?
    - how's your day?
    - what's up?
    - are you well?
    - how have you been?
    - hi, how are you?
    - how do you feel?
    - everything good with you?

- intent: ask_identity
  examples: |
    - who are you?
    - are you a bot?
    - are you human?
    - is this a real human?
    - what's your name?
    - am I talking to a real person?
    - are you a robot?
    - who made you?
    - what are you?
    - how old are you?
    - tell me about yourself
    - who am I talking to?

- intent: ask_joke
  examples: |
    - tell me a joke
    - do you know any jokes?
    - say something funny
    - make me laugh
    - a joke please
    - got a good joke?
    - another joke
    - cheer me up

- intent: compliment
  examples: |
    - you're great
    - you are so helpful
    - nice work
    - well done
    - good bot
    - I like you
    - you're clever
    - haha
    - that's funny
    - lol
    - cool
    - nice
    - awesome

- intent: hesitate
  examples: |
    - not sure
    - I'm not sure yet
    - maybe
    - perhaps
    - I don't know
    - no idea
    - hmm
    - let me think
    - wait
    - hold on
    - one moment
    - give me a second
    - I can't decide

- intent: out_of_scope
  examples: |
    - what's the weather like?
    - will it rain?
    - what time is it?
    - order me a pizza
    - I need a hotel room
    - can you book a flight?
    - find me a restaurant
    - who won the match?
    - play some music
    - what's the news?
    - do you like football?
    - what's your favourite colour?
    - rent a car for me
    - what is the meaning of life?
    - I want to speak to a manager
    - what is two plus two?

- intent: travel_for_work
  examples: |
    - work
    - for work
    - business
    - it's a business trip
    - I have a meeting there
    - I'm going to a conference
    - work, sadly
    - my company is sending me
    - visiting a client
    - it's for my job
    - I need to book a business trip
    - a work trip to [Munich]{"entity": "city", "role": "destination"}
    - I'm travelling for work
    - on business

- intent: travel_for_fun
  examples: |
    - fun
    - for fun
    - holiday
    - it's a vacation
    - just for pleasure
    - I'm visiting friends
    - a weekend away
    - sightseeing
    - leisure
    - seeing my family
    - I want to book a holiday
    - a holiday in [Naples]{"entity": "city", "role": "destination"}
    - I'm travelling for fun
    - it's our honeymoon

- intent: book_trip
  examples: |
    - book a trip
    - I want to book a trip
    - I need a train ticket
    - can you book a train for me?
    - I'd like to travel
    - another trip please
    - I want to go to [Rome]{"entity": "city", "role": "destination"}
    - book a train to [Berlin]{"entity": "city", "role": "destination"}
    - I need to get from [Paris]{"entity": "city", "role": "origin"} to [Amsterdam]{"entity": "city", "role": "destination"}
    - from [London]{"entity": "city", "role": "origin"} to [Brussels]{"entity": "city", "role": "destination"} on [Friday](day)
    - a ticket to [Prague]{"entity": "city", "role": "destination"} from [Vienna]{"entity": "city", "role": "origin"} please
    - get me to [Madrid]{"entity": "city", "role": "destination"} [tomorrow](day)
    - I'm in [Zurich]{"entity": "city", "role": "origin"} and want to go to [Milan]{"entity": "city", "role": "destination"}
    - book a trip from [Hamburg]{"entity": "city", "role": "origin"} to [Copenhagen]{"entity": "city", "role": "destination"}
    - I'd like to travel to [Lisbon]{"entity": "city", "role": "destination"} [next week](day)
    - is there a train from [Warsaw]{"entity": "city", "role": "origin"} to [Budapest]{"entity": "city", "role": "destination"} [today](day)?
    - I'm leaving [Barcelona]{"entity": "city", "role": "origin"} for [Lyon]{"entity": "city", "role": "destination"} on [Saturday](day)
    - take me to [Oslo]{"entity": "city", "role": "destination"} from [Stockholm]{"entity": "city", "role": "origin"}
    - [Berlin]{"entity": "city", "role": "origin"} to [Paris]{"entity": "city", "role": "destination"}
    - [Milan]{"entity": "city", "role": "origin"} to [Venice]{"entity": "city", "role": "destination"} on [Monday](day)
    - I want to leave from [Rome]{"entity": "city", "role": "origin"} on [Sunday](day)
    - I'd like a train from [The Hague]{"entity": "city", "role": "origin"} to [San Sebastian]{"entity": "city", "role": "destination"}
    - I need a train to [Geneva]{"entity": "city", "role": "destination"} on [3 March](day)

- intent: inform
  examples: |
    - [Paris](city)
    - [Rome](city)
    - [Berlin](city)
    - [Vienna](city)
    - [Dublin](city)
    - [london](city)
    - [amsterdam](city)
    - [Porto](city) please
    - it's [Krakow](city)
    - [The Hague](city)
    - to [Madrid]{"entity": "city", "role": "destination"}
    - to [Florence]{"entity": "city", "role": "destination"} please
    - going to [Athens]{"entity": "city", "role": "destination"}
    - from [Prague]{"entity": "city", "role": "origin"}
    - from [Brussels]{"entity": "city", "role": "origin"}
    - I start from [Munich]{"entity": "city", "role": "origin"}
    - leaving from [Edinburgh]{"entity": "city", "role": "origin"}
    - actually from [Cologne]{"entity": "city", "role": "origin"}
    - no, to [Seville]{"entity": "city", "role": "destination"} instead
    - [today](day)
    - [tomorrow](day)
    - [Monday](day)
    - on [Tuesday](day)
    - [Wednesday](day) please
    - [next Thursday](day)
    - on [friday](day)
    - [this weekend](day)
    - on [12 June](day)
    - [May 5](day)
    - make it [Sunday](day) instead
    - [the day after tomorrow](day)

- lookup: city
  examples: |
    - Amsterdam
    - Antwerp
    - Athens
    - Barcelona
    - Basel
    - Berlin
    - Bologna
    - Bordeaux
    - Bratislava
    - Brussels
    - Budapest
    - Cologne
    - Copenhagen
    - Dublin
    - Edinburgh
    - Florence
    - Frankfurt
    - Geneva
    - Glasgow
    - Hamburg
    - Helsinki
    - Krakow
    - Lisbon
    - Ljubljana
    - London
    - Lyon
    - Madrid
    - Manchester
    - Marseille
    - Milan
    - Munich
    - Naples
    - Oslo
    - Paris
    - Porto
    - Prague
    - Rome
    - Rotterdam
    - Salzburg
    - San Sebastian
    - Seville
    - Stockholm
    - The Hague
    - Turin
    - Valencia
    - Venice
    - Vienna
    - Warsaw
    - Zagreb
    - Zurich
