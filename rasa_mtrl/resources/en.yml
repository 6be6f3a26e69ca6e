# Model-written examples and word lists for English.
words:
  "yes": >-
    yes yeah yep yup yea ya yah yeh aye correct exactly absolutely definitely certainly indeed
    affirmative confirmed 👍
  agreement: >-
    ok okay k alright sure right fine course agree agreed accept consent approve confirm ahead
    proceed
  "no": >-
    no nope nah naw never negative disagree decline refuse wrong incorrect 👎
  negation: >-
    no nope nah naw not never t dont doesnt didnt cant cannot wont isnt wasnt arent havent hasnt
    wouldnt shouldnt couldnt neither nor
  condition: >-
    but if unless except provided providing although however instead only though tho assuming
    depending depends otherwise until once after before first apart besides whether condition
    without nothing none rather
  amendment: >-
    change switch swap move make use add remove other another different earlier later cheaper cancel
    undo wait think mean sure really possible
  number: >-
    zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty
    ninety hundred thousand million dozen couple
  day: >-
    today tonight tomorrow yesterday weekend monday tuesday wednesday thursday friday saturday
    sunday
  filler: >-
    um umm uh uhm er erm hmm oh ah well just actually please pls plz thanks
  preposition: >-
    to from for in at on
  frequent: >-
    a about an and are at be can do does for from get have how i if in is it many me much my
    need of on should tell that the there this to want what when where will with you
  postposed_negation: >-
    not
  # scikit-learn's list, from the Glasgow Information Retrieval Group.
  stop: >-
    a about above across after afterwards again against all almost alone along already also
    although always am among amongst amoungst amount an and another any anyhow anyone anything
    anyway anywhere are around as at back be became because become becomes becoming been before
    beforehand behind being below beside besides between beyond bill both bottom but by call can
    cannot cant co con could couldnt cry de describe detail do done down due during each eg
    eight either eleven else elsewhere empty enough etc even ever every everyone everything
    everywhere except few fifteen fifty fill find fire first five for former formerly forty
    found four from front full further get give go had has hasnt have he hence her here
    hereafter hereby herein hereupon hers herself him himself his how however hundred i ie if in
    inc indeed interest into is it its itself keep last latter latterly least less ltd made many
    may me meanwhile might mill mine more moreover most mostly move much must my myself name
    namely neither never nevertheless next nine no nobody none noone nor not nothing now nowhere
    of off often on once one only onto or other others otherwise our ours ourselves out over own
    part per perhaps please put rather re same see seem seemed seeming seems serious several she
    should show side since sincere six sixty so some somehow someone something sometime
    sometimes somewhere still such system take ten than that the their them themselves then
    thence there thereafter thereby therefore therein thereupon these they thick thin third this
    those though three through throughout thru thus to together too top toward towards twelve
    twenty two un under until up upon us very via was we well were what whatever when whence
    whenever where whereafter whereas whereby wherein whereupon wherever whether which while
    whither who whoever whole whom whose why will with within without would yet you your yours
    yourself yourselves
  # These are next to a personal name.
  title: >-
    mr mrs ms mx dr
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    in
  ordinal_suffix: >-
    st, nd, rd, th
  relative_date: >-
    day after tomorrow, day before yesterday, later today
  deictic: >-
    this, next, last, coming, this coming, following
  connector: >-
    of, the, in
  clock_word: >-
    o'clock, oclock, sharp
  clock_fraction: >-
    half, quarter
  clock_link: >-
    to, till, before
  minute_link: >-
    past, after
phrases:
  acknowledgement: >-
    thanks, thank you, thx, ty, cheers, got it, I see, understood, good to know, noted
  conjunction: >-
    and, or, also, plus
  rejection_before: >-
    not, except, excluding, instead of, rather than, other than, anything but, anywhere but, any day
    but, any time but, anytime but, apart from, don't want, do not want, can't do, cannot do, can't
    make, didn't say, neither, nor, no longer
  rejection_after_date: >-
    doesn't work, does not work, won't work, is no good, is not good, is wrong, isn't possible, is
    not possible
  rejection_gap: >-
    a, an, the, to, from, for, in, at, on, it, maybe
  question_opener: >-
    what, what's, where, where's, when, which, who, who's, how, is there, are there, is it, are they,
    do they, does, do you, will there, can you, could you, can i, could i, may i, tell me, give
    me, get me, inform me, find out, let me know, i want to know, i need to know, i would like to know,
    i'd like to know,
    i was wondering, i was just wondering, i wonder
  indirect_question: >-
    know if, tell me if, find out if, wondering if, wonder if, ask if, check if, know whether,
    tell me whether, find out whether, check whether, say if, mention if, see if, figure out if,
    confirm whether, and whether, how long before, how long until
  interrogative: >-
    what, what's, where, where's, when, which, who, how, is, are, does, do they, do you, will, tell,
    give, get, have, know, provide, inform, find, look up, wondering, wonder, who's, when's, how's
  counterproposal: >-
    how about, what about
negative_prefix_pattern: '^un(?!der|ter|i|til|less)(?=[a-z]{4})'
examples:
  affirm: |
    yes
    Yes.
    yeah
    yep
    yup
    yea
    ya
    yah
    aye
    y
    yess
    YES
    yes!!
    yeh
    yessir
    yes ma'am
    yep yep
    uh huh
    mhm
    oh yes
    ok
    okay
    OK!
    k
    kk
    okey dokey
    alright
    all right
    alrighty
    okie
    sure
    sure thing
    for sure
    of course
    ofc
    certainly
    definitely
    absolutely
    totally
    indeed
    correct
    right
    exactly
    precisely
    true
    affirmative
    agreed
    confirmed
    confirm
    approved
    perfect
    great
    fine
    good
    excellent
    lovely
    brilliant
    awesome
    cool
    wonderful
    yes please
    yes pls
    yes, thank you
    yeah thanks
    ok thanks
    sure, thanks a lot
    yep, cheers
    perfect, thank you
    great, thanks
    please do
    that is correct
    that's right
    thats it
    you got it
    spot on
    all correct
    that's the one
    you have it right
    everything is accurate
    the details are correct
    works for me
    that works
    that will work
    that suits me
    that'll do
    fine by me
    fine with me
    good with me
    I'm ok with that
    that would be great
    sounds good
    sounds great
    sounds like a plan
    sounds perfect to me
    looks good
    looks right to me
    lgtm
    all good
    good idea
    that's ideal
    go ahead
    go for it
    do it
    let's do it
    lets go
    proceed
    please proceed
    carry on
    continue
    go right ahead
    I agree
    I consent
    I confirm
    I accept
    I approve
    I authorise the payment
    you have my permission
    I give my consent
    I fully agree
    I hereby confirm
    sure, no problem
    no problem
    why not
    sure why not
    no changes needed
    I don't mind
    ok no worries
    no objections
    not a problem, go ahead
    I don't see why not
    no doubt about it
    nothing to change, book it
    yes, no mistakes
    can't wait, book it
    couldn't agree more
    I have no problem with that
    yeah no problem
    no complaints, go ahead
    yep, nothing wrong there
    I wouldn't mind at all
    book it
    yes book it
    yes, charge my card
    ok send it
    yeah place the order
    please make the reservation
    sure, put it through
    yes go ahead and pay
    lock it in
    sign me up
    deal
    it's a deal
    you bet
    hell yeah
    by all means
    gladly
    with pleasure
    count me in
    I'm in
    naturally
    yes it is
    yes I do
    yes I am
    yes I would
    yes you can
    yes, I'm sure
    I'm certain
    I want it
    I'd like that
    I'll take it
    you have that right
    it works
    that would work
    this would work fine
    that's exactly right
    it is exactly correct
    exactly what I need
    that's exactly what I wanted
    it's exactly what we want
    this is exactly what we need
    just what I want
    that is what I'm looking for
    that's what I'd like
    the very thing I want
    you have it all correct
    it suits me
    suits us well
    please do that
    those details look right
    that seems great
    seems nice
    that will be good
    it will be right
    yes that's correct
    yeah that's fine
    yep that's right
    ok that works for me
    yes, exactly right
    correct, thanks
    right, go ahead
    okay sounds good
    yes that's what I want
    that is exactly what I asked for
    100%
    👍
    yes 👍
    roger that
    very well
    good to go
    sweet, do it
    grand so
    too right
    sounds good mate
    um yes
    well yes
    ah ok go on then
    yeah go on
    fine, do it
    ok ok yes
    I said yes
    like I said, yes
    that's a yes
    the answer is yes
    I'm happy with that
    that's acceptable
    I like it
    love it
    that is fine, thank you very much
    yes, that would be very kind
    I checked and it's all correct
    the price is fine, go ahead
    that time works for me
    please go ahead with the booking
    make it so
    feel free
    you may proceed
    yes confirm it
    absolutely, please do
    definitely yes
    of course you can
    most certainly
    yes to all of it
    ok great
    that is right
    that's correct
    that is all correct
    it is correct
    this is correct
    all of that is right
    everything is correct
    everything looks good
    everything looks fine to me
    the information is correct
    those are the right details
    these details are all right
    your information is accurate
    you are correct
    you're right
    you have everything right
    you've got it
    you got that right
    you understood me perfectly
    you nailed it
    bingo
    that's perfect
    that is great
    this is perfect
    it's fine
    it's all good
    it is great
    that's fine
    that is good
    that's okay
    that is alright
    that's excellent
    that is wonderful
    that's fantastic
    that's awesome
    that is amazing
    that's nice
    that's very good
    that is just right
    that's just fine
    that's really great
    that's absolutely right
    that's quite right
    that is true
    that's it exactly
    that is it
    fantastic
    terrific
    splendid
    superb
    super
    nice
    amazing
    very good
    sounds fine
    sounds right
    sounds about right
    sounds correct
    sounds nice
    sounds wonderful
    sounds excellent
    sounds lovely
    sounds okay
    that sounds good to me
    this sounds great
    it sounds perfect
    that all sounds fantastic
    that sounds really good
    that sounds like a good plan
    seems right
    seems fine to me
    that seems correct
    it all seems good
    that looks great
    it looks perfect
    this looks correct
    this works
    it works for us
    that works well
    that works fine
    that works perfectly
    that works out great
    that works just fine for me
    it all works
    this will work for me
    that would work well
    that should work
    that should be fine
    that'll work for us
    that'll be fine
    that will be great
    it will be perfect
    that would be perfect
    that'd be lovely
    it would be nice
    that would be helpful
    that will do nicely
    that does it
    that suits me fine
    it suits us perfectly
    this suits my needs
    suits me
    that is suitable
    that's convenient for me
    that fits
    that's good for me
    this is fine with me
    it is okay by me
    that's perfect for us
    good for me
    that's what I need
    that is what I wanted
    that's what I said
    that's what I meant
    this is what I would like
    it's just what I needed
    that's the thing I wanted
    exactly what I was looking for
    that's the exact one
    I would like that
    I'd love that
    I am fine with that
    I'm good with it
    we are happy with that
    I am sure
    I understand and agree
    I can confirm that
    I confirm it
    I confirm the booking
    I confirm the details
    I confirm this appointment
    it is confirmed
    please confirm
    confirm it please
    I accept the terms
    I agree to that
    I approve it
    I authorize it
    authorised
    accepted
    go ahead with it
    go ahead and book it
    go ahead and do that
    please go ahead and reserve it
    you can go ahead
    let's go ahead
    let's proceed
    proceed with that
    please continue
    please book that for me
    book this
    reserve it
    please do so
    do that
    do it now
    just do it
    get it done
    let's go with that
    yes that is
    yes it does
    yes they are
    yes it will
    yes we do
    yes I did
    yes I have
    yes I will
    yes sir
    yes indeed
    yes of course
    of course, no problem
    no worries, go ahead
    yes, no worries
    without a doubt
    no doubt
    okey
    okie doke
    yeah sure
    yes delete it
    yes buy it
    yes transfer it
    that will do
    that will do fine
    it would be very helpful
    all the details are fine
    those are correct
    that's all fine with me
    that is definitely right
    that's totally fine
    that is indeed what I need
    it's precisely what I had in mind
    that's what I requested
    that is just what we want
    that's the right information
    that is pretty good
    that's the plan
    that's cool
    that sounds ideal
    that sounds alright to me
    sounds awesome
    it appears correct
    that checks out
    now you've got it
    you did get it right
    you heard me correctly
    I'm satisfied with that
    I'm pleased with it
    I am happy to go ahead
    I'm happy to confirm
    I'm ready to book
    I'm completely sure
    I don't mind at all
    couldn't be better
    works great
    works perfectly for me
    that day works for me
    that does work
    this is the one I want
    please book the tickets
    go ahead and reserve the table
    please schedule it
    that'll work
    that'll do nicely
    it'll work for me
    yes, that work
    that sound good
    that sound right
    that sounds about right
    yes, that sounds better
    that's better, yes
    that's much better, go ahead
    proceed now
    you can now proceed
    okay to proceed
    confirmed to proceed
    yes, proceed further
    yes, go on with the process
    yes, I would like to confirm
    I'd like to confirm that
    yes, that was my request
    that is what I requested
    yes, exactly as requested
    that's what I want you to do
    I like this
    I like that plan
    yes, thank u
    the data is correct
    the information is accurate
    you have the details right
    you're all set to go ahead
    it's all good with me
    this suits me
    that suits my needs
    yes, that meets my needs
    that seems right
    that appears to be correct
    everything seems in order
    yes, this is ideal
    that would be ideal
    yes, that's acceptable
    it works well for me
    you got it all right
    you've got that right
    you are absolutely correct
    yes, I am fine with that
    yes, I'm okay with it
    that's a deal
    yes, super
    lovely, that's correct
    yes, terrific
    precisely right
    quite right
    very true
    yes, it does
    yes, you did
    yes, you have
    ye
  negate: |
    no
    No.
    nope
    nah
    naw
    n
    nooo
    NO
    no!!
    nuh uh
    no thanks
    no thank you
    no ty
    nah I'm good
    no, I'm fine thanks
    thanks but no
    please no
    no sir
    sorry, no
    um no
    never
    no way
    not at all
    not a chance
    hell no
    by no means
    under no circumstances
    negative
    not really
    not in a million years
    absolutely not
    of course not
    definitely not
    certainly not
    surely not
    obviously not
    totally wrong
    exactly wrong
    most certainly not
    please don't
    wrong
    incorrect
    false
    inaccurate
    untrue
    not correct
    not right
    not true
    all wrong
    that's a mistake
    that is wrong
    that's not right
    that is not correct
    thats not it
    you got it wrong
    that's incorrect
    that isn't the one
    you misunderstood me
    the details are wrong
    none of that is right
    doesn't work for me
    that doesnt work
    that won't work
    that doesn't suit me
    that won't do
    not fine by me
    not ok
    not okay with me
    I'm not ok with that
    that would be terrible
    sounds bad
    sounds awful
    sounds wrong
    doesn't sound good
    looks wrong
    looks bad to me
    doesn't look right
    no good
    bad idea
    far from ideal
    don't
    don't do it
    dont go ahead
    do not proceed
    let's not
    don't book it
    do not charge my card
    don't send it
    don't confirm
    please do not place the order
    I disagree
    disagree
    I don't agree
    I do not consent
    I refuse
    I decline
    I don't accept
    I can't confirm that
    I disapprove
    I object
    declined
    rejected
    denied
    not approved
    not confirmed
    unacceptable
    no deal
    you don't have my permission
    I withdraw my consent
    I do not authorise this
    rather not
    I'd rather not
    I'd prefer not to
    better not
    I'll pass
    hard pass
    count me out
    not interested
    not for me
    no need
    I changed my mind
    I never said yes
    I didn't agree to that
    I didn't say ok
    I said no
    that's a no
    the answer is no
    that wasn't a yes
    I never confirmed anything
    on second thought, no
    yeah no
    yeah nah
    ok forget that
    great, that's wrong
    right, too expensive
    ok no
    okay, don't do it
    sure, not happening
    yes, that's the wrong one
    fine, I won't take it
    perfect, you got it all wrong
    ok that's way too much
    alright, I'll pass
    yeah I don't want that
    yep, that's incorrect
    good grief no
    well no
    ok no thanks
    yeah right, as if
    cool, but no
    no it isn't
    no I don't
    no I'm not
    no you can't
    no I wouldn't
    I don't want it
    I wouldn't like that
    I won't take it
    I don't need it
    I don't think so
    I'm not happy with that
    I don't like it
    I hate it
    terrible
    awful
    that's too expensive
    too late for me
    I can't make that time
    that's not what I asked for
    I do mind
    I mind
    wrong date
    the name is wrong
    that's the wrong address
    no, the other card
    not that one
    the amount is incorrect
    no, change it
    nope, try again
    👎
    no 👎
    noo thank u
    nop
    nay
    no no no
    oh no, not that
    afraid not
    unfortunately not
    out of the question
    that's a problem
    I have a problem with that
    no, that's a problem for me
    changes are needed
    I couldn't disagree more
    it's anything but correct
    nothing about that is ok
    I can't say yes to that
    don't you dare
    I'm against it
    no, not good
    no, don't go ahead
    no that's not fine
    I'm sure I don't want it
    please leave my card alone
    I'll go without
    skip it
    not this time
    thanks, I'll book elsewhere
    I strongly disagree
    you must be joking, no
    no chance mate
    that makes no sense, it's wrong
    I won't be paying that
    this is not what I want
    not exactly
    you're mistaken
    I take back my yes
    actually no
    that's impossible for me
    that is bad
    that's bad for me
    that sounds terrible
    that seems wrong
    it is wrong
    this isn't right
    that would not work
    that will not do
    that's not what I need
    that is not good for me
    it doesn't
    I do not
    do not
    I can't
    I won't
    I don't confirm
    I do not approve
    I reject that
    I'm good without it
    no that's all
    no that will be all
    no that's okay
    no I'm fine
    nothing else
    not now thanks
    don't delete it
  hedge: |
    maybe
    perhaps
    possibly
    probably
    I guess
    I guess so
    I suppose
    I think so
    not sure
    I'm not sure
    dunno
    idk
    I don't know
    no idea
    hard to say
    could be
    might be
    it depends
    depends on the price
    can't decide
    almost
    almost right
    nearly
    partly
    partly correct
    mostly
    more or less
    kind of
    sort of
    kinda
    yes and no
    maybe yes
    yeah maybe
    yes probably
    ok I guess
    sure, I suppose
    yes I think
    probably fine
    should be ok I think
    probably not
    hmm
    meh
    I'm torn
    I'm on the fence
    not 100% sure
    I have my doubts
    I'm leaning towards yes
    half of it is right
    close but not quite
    I can't remember if that's right
    yes but not Friday
    ok if it's free
    fine, but make it three
    yes, change the time first
    correct except the date
    yes but
    ok but cheaper
    sure, if there's parking
    yes, unless it rains
    only if it's refundable
    yes, as long as I can cancel
    ok provided there's no fee
    sure, assuming it arrives today
    yes on one condition
    agreed, subject to approval
    fine so long as it's under 40
    yes if my wife agrees
    go ahead only if it's direct
    ok, providing breakfast is included
    yes, depending on the weather
    yes but use my other card
    yeah but for two people
    ok but at 7 instead
    right, but the name is misspelled
    sounds good, but a bit later
    perfect, except for the price
    all good apart from the address
    yes, although I'd prefer the morning
    yep, wrong time though
    correct, however the total is off
    yes, make it four
    ok, Saturday instead
    sure, just change the date
    yes and add another seat
    yeah, 8pm rather than 7
    ok, without the insurance
    yes, only the first one
    great, just swap the drink
    yes, minus the delivery fee
    okay, move it to Monday
    yes to the flight, no to the hotel
    book it but don't charge me yet
    yes, after you fix the address
    ok once I get paid
    sure, when the price drops
    yes, just not today
    confirm everything except the room
    the day is right, the time isn't
    that works but I need a window seat
    I agree in part
    yes in principle
    tentatively yes
    in theory yes
    most likely
    I might
    I may want to
    seems about right I guess
    if you say so
    whatever
    if I have to
    ok, but only half
    yes, up to 30 dollars
    sure, but ask me again before paying
    fine if that's the total
    go ahead, but leave out the tip
    yes pls but bigger
    ya but not that one
    ok tho I wanted the blue
    yes, with one small change
    good, but send it to my office
    I would if it were cheaper
    I'd say yes if it was earlier
    I'd love to, but I may be away
    possibly, I'm unsure
    yes, or maybe not
    we'll see
    who knows
    I believe so but can't be certain
    it's probably correct
    roughly
    ok and
    yes and
    yeah right
    I doubt it
    that was fine
    it could be better
    I would like the details
    no problem if it's quick
    why not, as long as it's nearby
    I don't mind, but not too early
    absolutely, if you waive the fee
    of course, except on Sundays
    yes, actually make that five
    correct, other than my surname
    alright, but in economy
    ok, use the debit card instead
    that's right for the most part
    I would like to
    I wish
    it would have been great
    that would have worked
    that was what I wanted
    fine for you
    that's what you said
    you said it was correct
    it should be
    it should be a different one
    I want the other one
    make it the other one
    I have doubts
    I have a doubt
    it could work
    that may work
    that might be fine
    good but
    I would like a change
    that needs a change
    the time is right at least
  wait: |
    wait
    hold on
    hang on
    one moment
    one sec
    just a second
    just a minute
    gimme a sec
    give me a minute
    wait wait
    not yet
    later
    not right now
    not just yet
    in a bit
    ask me later
    maybe later
    in a few minutes
    hold off for now
    don't do it yet
    let me check
    let me think
    let me think about it
    lemme see
    I need to think
    let me look at my calendar
    I have to ask my husband
    I need to check with my boss
    let me find my card
    I'm still thinking
    ok one second
    yes wait
    ok hold on
    yeah hang on
    sure, give me a moment
    right, let me check
    okay let me think
    yes, just a minute please
    ok wait a sec
    alright, bear with me
    brb
    be right back
    pause
    please wait
    hold it
    stand by
    not so fast
    slow down
    wait before you book
    hold that thought
    I'll get back to you
    I'll let you know
    I'll confirm later
    I'll decide tomorrow
    let me sleep on it
    I need more time
    I'm not ready yet
    checking now
    still reading
    someone's at the door, hang on
    no wait
    1 sec
    2 mins
    hold up
    moment please
    let me double check that
    good, let me read it first
    I'll say yes or no in a minute
    let me make sure it's correct
    ok I'll think it over
    I need to confirm
    I have to confirm that
    I will confirm
    I'll confirm
    let me confirm
    let me make sure
    I need to be sure
    I want to be sure
    I'll do it myself
    I'll see
    I'll check
    I will look
    I'll have a look
    I need time
    I need the details
    I want to check it
  question: |
    is that correct?
    is that correct
    is that right
    is this ok
    is it fine
    is that good
    is it all correct
    is that true
    is that a yes
    is that okay with you
    are you sure
    are you sure?
    you sure
    are you certain
    r u sure about that
    really?
    seriously?
    for real?
    are you positive
    sure?
    ok?
    right?
    correct?
    yes?
    confirmed?
    agreed?
    all good?
    sounds good?
    deal?
    no?
    is it confirmed
    did you confirm it
    has it been approved
    is it booked
    did it go through
    have you charged me
    did you go ahead
    was that accepted
    is my booking confirmed yet
    so it's done?
    should I say yes
    what happens if I agree
    what if I say no
    do I have to confirm
    should I go ahead
    can I say no
    do I need to accept
    what am I agreeing to
    how do I confirm
    did I say yes
    how much is it
    how much
    what's the total
    what does it cost
    is there a fee
    is that the final price
    does that include tax
    is it free
    which card
    what currency is that
    does that work
    will that work
    would that be ok
    does that sound right
    do you agree
    can you confirm
    could you confirm the time
    is that fine for four people
    do you think it's a good idea
    is that exactly what I ordered
    can I cancel later
    is it refundable
    can I change it afterwards
    will I get a receipt
    when will I be charged
    is it safe
    what time was it
    which day is that
    where is it
    how long does it take
    ok how much is it
    yes but how much?
    sure, what's the price
    ok and when does it arrive
    great, is breakfast included
    right, which one
    yeah is that per person
    fine, can I pay cash
    okay is that correct though
    perfect, is that the right address?
    isn't that wrong
    isn't it cheaper online
    wasn't it Friday
    didn't I already pay
    won't that be too late
    that's right, isn't it?
    it's correct, yes?
    you mean tomorrow?
    50 euros?
    for two people?
    are there other options
    is there anything cheaper
    who is the driver
    what name is it under
    do you have the right date
    are the details correct
    is everything in order
    am I confirmed
    are we good
    shall I confirm now
    is yes enough
    do I just type ok
    will you book it if I say yes
    does ok mean I pay
    can I still agree tomorrow
    is it definitely available
    are you absolutely sure
    is that really the best one
    would you go ahead
    is it ok to proceed
    is it
    is it right
    is this correct
    are they correct
    are those details right
    does it work
    would it work
    will it be fine
    can I
    can you
    can you do it
    can I confirm
    do I
    do you
    did you
    did I confirm
    have you got it
    have you done it
    am I right
    what is it
    what is correct
    what is that
    what would you like
    what do I do
    what is the price
    what time
    so it is correct
    so that's right
    why do that
    should I
    would you
    sure about that
    you are sure
    so that is all right with you
  stop: |
    stop
    STOP
    stop it
    stop please
    please stop now
    just stop
    ok stop
    stop stop
    stop asking
    stop everything
    cancel
    cancel that
    cancel it
    cancel please
    cancel everything
    just cancel
    ok cancel
    no, cancel
    I want to cancel
    cancel the whole thing
    never mind
    nevermind
    nvm
    oh never mind then
    forget it
    forget about it
    forget the whole thing
    scrap that
    scratch that
    drop it
    abort
    abort this
    quit
    exit
    end
    halt
    terminate
    end this
    I quit
    get me out of here
    I don't want to continue
    I don't want to do this anymore
    let's stop here
    I give up
    enough
    that's enough
    leave it
    leave me alone
    call it off
    I'm done with this
    don't bother
    let's not go any further
    I want out
    please end this process
    I'd like to stop
    yeah just cancel it
    alright, abort
    stop the process
    no more questions
    I no longer wish to proceed
  follow_up: |
    why
    why?
    why is that
    how come
    what for
    but why
    why though
    why do you ask
    why do you need that
    why do you want to know
    what do you mean
    what does that mean
    meaning?
    wdym
    what do you mean by that
    I don't understand
    I don't get it
    I'm confused
    you lost me
    not sure what you mean
    explain
    please explain
    can you explain that
    explain it more simply
    could you clarify
    elaborate please
    tell me more
    more details please
    more info
    give me an example
    can you rephrase
    how so
    what do you need it for
    is there a reason you ask
    ok but why
    yes, but what do you mean
    in what sense
  repeat: |
    pardon
    pardon me
    pardon?
    sorry?
    sorry, what?
    what?
    huh?
    come again
    say again
    say that again
    say it again
    repeat
    repeat that
    repeat it
    please repeat
    can you repeat that?
    could you repeat that?
    can you repeat the question?
    could you say that again?
    can you say that again?
    what did you say?
    what was that?
    what was the question?
    I didn't catch that
    I missed that
    one more time
    I beg your pardon
    what
    huh
    repeat please
    can you repeat that
    what was the question
    sorry, what did you say
    pardon me?
    can you say that again
    could you repeat that
    what did you say
  greeting: |
    hi
    hello
    hey
    hiya
    heya
    howdy
    yo
    hi there
    hello there
    hey there
    good morning
    good afternoon
    good evening
    good day
    greetings
    g'day
    Hello!
    hiii
    hey bot
    hi again
    hello again
    hi everyone
    hey, what's up
    sup
    hi, how are you
    how's it going
    hello, anyone there
    nice to meet you
    helo
    hey hey
    hullo
    morning all
    good morning to you
    hi, good evening
    hey mate
    oh hi
    well hello
    hi 👋
  goodbye: |
    bye
    goodbye
    bye bye
    good bye
    byee
    see you
    see ya
    cya
    see you later
    see you soon
    good night
    gn
    take care
    farewell
    cheerio
    so long
    ttyl
    talk to you later
    catch you later
    have a nice day
    have a good one
    have a great evening
    thanks, bye
    ok bye
    alright, see you
    great, goodbye
    bye for now
    gotta go
    I'm off
    until next time
    I have to go now
    signing off
    peace out
    all the best
    that's all, bye
    cheers, bye
    enjoy your weekend
    speak soon
    bye 👋
  other: |
    I want to book a table
    find me a flight to Lisbon
    play some jazz
    set an alarm for six
    what's the weather in Leeds
    I need a taxi
    show my balance
    order a large pizza
    track my parcel
    tell me a joke
    I lost my card
    my internet is down
    the app keeps crashing
    I forgot my password
    I'd like to speak to a person
    send money to Priya
    remind me to call mum
    add milk to the list
    I'm looking for a hotel
    change my address
    cancel my gym membership
    where is the nearest bus stop
    I need a dentist appointment
    translate this into Polish
    turn off the lights
    my order arrived damaged
    I want a refund
    show me the menu
    update my phone number
    help
    Yusuf
    Maria Okafor
    Chicago
    42
    three
    tomorrow
    Friday at 8
    7:30 pm
    anna@example.com
    12 Mill Lane
    the blue one
    large
    two adults
    economy
    next week
    by card
    vegetarian
    my name is Tom
    it's Chen
    from Boston
    thank you for your help
    I feel great
    I'm fine
    I'm good today
    I'm so tired
    I'm sad
    I had a perfect holiday
    the weather is lovely
    you're funny
    I love dogs
    my day was awful
    turn right
    good morning train times
    is there no fee
    yet
    yesterday
    yellow
    yeast
    year
    yoga
    yen
    Oklahoma
    okra
    Norway
    November
    noon
    note
    nose
    north
    surely you know Paris
    surfing
    the right side of the plane
    I got a parking fine
    fine dining nearby
    Great Britain
    a good restaurant
    correct my spelling
    the agreement is in the post
    I need a confirmation letter
    perfect tense examples
    cool drinks
    no smoking room
    room no 12
    I have no cash on me
    my printer is not working
    a song by Yes
    my boss said yes to my holiday
    she said ok and left
    exact change
    best deal on laptops
    absolute zero
    the
    I was
    so the thing is
    asdfgh
    lol
    haha
    oops
    test
    it's raining again
    my sister lives in Perth
    I work nights
    we just moved house
    the kids are asleep
    I'm on the train
    my battery is low
    it's my birthday
    the match starts soon
    coffee
    who are you
    are you a robot
    what can you do
    how tall is Everest
    right now I'm at work
    I'm sure it will rain
    go to settings
    do the laundry
    sounds of the ocean
    works of Shakespeare
    that
    that is
    it is
    this
    I
    I am
    I would
    I want
    I need
    I have
    you
    for me
    with that
    to me
    all
    very
    it
    that's all
    that is all
    it would be
    I need information
    I'm done
    I will go
    that's it for now
    I am good
    I have plans
    that is so much
    that's a lot
    I will do it
    that will be all
    that is all I need
    that's enough for now
    I'm good
    I am fine thanks
    I'm okay
    I am great
    I am very good
    I'm happy
    I feel good
    I see
    I understand
    got it
    good to know
    good question
    good luck
    you are great
    you're the best
    I like you
    I love you
    nice try
    go
    go back
    go away
    book
    pay
    send
    card
    order
    time
    price
    booking
    the payment
    the details
    I want to book
    I would like to make a reservation
    I want to pay
    I need to place an order
    I want the details
    make a payment
    my card
    the time
    the price
    problem
    changes
    mistakes
    worries
    do the right thing
    correct it
    correct the details
    please correct that
    make it right
    right now
    one
  courtesy: |
    thanks
    thank you
    thanks a lot
    thanks so much
    thank you so much
    thank you very much
    many thanks
    thanks again
    thanks for your help
    thank you for the help
    thank you for your time
    thanks for checking
    thanks for asking
    much appreciated
    I appreciate it
    thx
    ty
    cheers
    please
    pls
    sorry
    I'm sorry
    sorry about that
    sorry for the delay
    sorry for the mix-up
    my apologies
    you've been very helpful
    sir
    madam
    ma'am
    mate
    man
    buddy
    my friend
    also
    and
    then
    by the way
    sorry for the confusion
    sorry for the trouble
    you have been really kind
    thank you kindly
    that is very helpful of you
    🙂
    😊
    🙏
