# Model-written examples and word lists for Dutch.
words:
  "yes": >-
    ja jep jup jazeker jawel klopt correct juist precies natuurlijk 👍
  agreement: >-
    ok oké akkoord zeker bevestig accepteer
  "no": >-
    nee neen neuh nooit fout oneens 👎
  negation: >-
    nee neen niet nie geen nooit niets niks niemand nergens noch zonder geenszins evenmin neuh
  condition: >-
    maar als indien mits tenzij behalve uitgezonderd hoewel echter alleen enkel slechts zolang
    zodra voorwaarde voorbehoud liever eerst plaats ipv afhankelijk
  number: >-
    één twee drie vier vijf zes zeven acht negen tien elf twaalf dertien veertien vijftien
    zestien zeventien achttien negentien twintig dertig veertig vijftig zestig zeventig tachtig
    negentig honderd duizend
  day: >-
    vandaag vanavond morgen overmorgen gisteren eergisteren maandag dinsdag woensdag donderdag
    vrijdag zaterdag zondag weekend
  filler: >-
    eh ehm uh uhm hm hmm nou oh dus tja graag alsjeblieft alstublieft aub svp bedankt dank
    dankjewel
  preposition: >-
    naar van vanaf vanuit voor in op om bij te tot uit rond aan
  frequent: >-
    de het een ik van en is in dat je op te voor met mijn die er wat zijn aan me u om dit kan
    naar ook heb hoe we of bij dan nog wil ben mij zo wel uit
  interrogative: >-
    wat welk welke wanneer waar hoe hoeveel wie hebben
  # These are next to a personal name.
  title: >-
    meneer mijnheer mevrouw dhr mevr mw dr
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    over
  ordinal_suffix: >-
    e, de, ste
  relative_date: >-
    vanavond, vanmiddag
  deictic: >-
    deze, dit, volgende, volgend, komende, aanstaande, vorige, afgelopen
  connector: >-
    de, van, in, s
  clock_word: >-
    uur
  clock_fraction: >-
    half, kwart
  clock_link: >-
    voor
  minute_link: >-
    over
phrases:
  acknowledgement: >-
    bedankt, dank, begrepen, duidelijk
  conjunction: >-
    en, of
  rejection_before: >-
    niet, geen, behalve, in plaats van, uitgezonderd, noch
  rejection_after_date: >-
    kan niet, lukt niet, past niet, is fout
  rejection_gap: >-
    de, het, een, op, om, in, naar, van, voor, uit
examples:
  affirm: |
    ja
    Ja.
    jaa
    jep
    jup
    JA!
    jazeker
    ja hoor
    jawel
    tuurlijk
    ok
    oké
    oke
    okido
    in orde
    goed
    is goed
    prima
    akkoord
    afgesproken
    klopt
    dat klopt
    correct
    juist
    precies
    inderdaad
    klopt helemaal
    alles klopt
    exact
    dat is juist
    perfect
    top
    super
    heel goed
    uitstekend
    natuurlijk
    uiteraard
    zeker
    absoluut
    zeker weten
    ja graag
    ja alsjeblieft
    ja, dank je
    ok bedankt
    perfect, dank u wel
    graag
    heel graag
    ja aub
    ja precies
    helemaal goed
    dat past
    dat komt goed uit
    klinkt goed
    lijkt me prima
    ziet er goed uit
    voor mij oké
    goed idee
    zo is het perfect
    de gegevens kloppen
    da's goed
    doe maar
    doen
    ga je gang
    ga door
    boek maar
    ja, schrijf maar af
    verstuur maar
    laten we het doen
    gaat u verder
    ja, reserveer maar
    bevestigd
    ik bevestig
    ik ga akkoord
    mee eens
    ik geef toestemming
    ik accepteer
    goedgekeurd
    ik stem in
    helemaal mee eens
    hierbij bevestig ik het
    geen probleem
    waarom niet
    geen wijzigingen nodig
    niks op tegen
    geen bezwaar
    vind ik niet erg
    zonder twijfel
    ok geen punt
    niets op aan te merken
    niks meer aan doen, boek maar
    dat wil ik
    ja, ik weet het zeker
    ik neem hem
    ik zei ja
    ik doe mee
    deal
    👍
    precies wat ik vroeg
    ja dat is correct
    zo doen we het
    ja, alles in orde
    ja is goed
    tuurlijk, boek het
    oké, prima
    klopt, bedankt
    sowieso
    ja dat mag
    mij best
    goed, doe dat
    ik heb het nagekeken, het klopt
  negate: |
    nee
    Nee.
    neen
    neee
    neuh
    NEE!
    nee nee
    nope
    nee hoor
    nooit
    nee bedankt
    nee dank je
    liever niet
    beter van niet
    ik pas
    geen sprake van
    in geen geval
    echt niet
    mooi niet
    geen denken aan
    natuurlijk niet
    zeker niet
    absoluut niet
    uiteraard niet
    helemaal niet
    helaas niet
    sorry, nee
    ik denk het niet
    niet echt
    dacht het niet
    fout
    onjuist
    dat is fout
    klopt niet
    niet correct
    dat is niet juist
    u vergist zich
    alles is verkeerd
    er zit een fout in
    de gegevens kloppen niet
    dat past niet
    komt slecht uit
    klinkt slecht
    lijkt me niks
    ziet er verkeerd uit
    voor mij niet oké
    slecht idee
    bevalt me niet
    niet in orde
    niet goed
    niet doen
    doe maar niet
    niet boeken
    niks afschrijven
    niet versturen
    niet bevestigen
    dat wil ik niet
    geen interesse
    niet nodig
    hoeft niet
    niet akkoord
    oneens
    ik ben het er niet mee eens
    ik weiger
    afgewezen
    dat accepteer ik niet
    ik geef geen toestemming
    onacceptabel
    dat bevestig ik niet
    geen deal
    ik heb me bedacht
    ik heb nooit ja gezegd
    daar heb ik niet mee ingestemd
    ik zei nee
    toch niet
    dat vroeg ik niet
    ik trek mijn toestemming in
    👎
    ik ben tegen
    bij nader inzien niet
    ja nee
    ok vergeet dat
    top, dat is fout
    goed, te duur
    oké nee
    oké, liever niet
    ja dag, echt niet
    perfect, alles verkeerd
    prima, ik hoef het niet
    juist niet
    nee, dinsdag
    verkeerde datum
    nee, ik zei drie
    die niet
    te duur
    dan kan ik niet
    nee, de andere kaart
    zo heet ik niet
    onmogelijk
    uitgesloten
    dat vind ik wel erg
    dat is een probleem
    zo niet
    deze keer niet
    ik heb bezwaar
    da klopt nie
    dat gaat niet
    waardeloos
    verkeerd begrepen
    ik zie ervan af
  hedge: |
    misschien
    mss
    wellicht
    zou kunnen
    vermoedelijk
    ik denk het
    ik geloof van wel
    waarschijnlijk
    weet ik niet
    ik weet het niet zeker
    hangt ervan af
    bijna
    min of meer
    gedeeltelijk
    ja en nee
    geen idee
    mwah
    in principe wel
    ik twijfel
    hmm
    ja maar niet vrijdag
    ok als het gratis is
    goed, maar maak er drie van
    ja, verander eerst de tijd
    klopt behalve de datum
    ja maar
    ok maar goedkoper
    alleen als ik kan annuleren
    ja, mits er plek is
    tuurlijk, tenzij het regent
    ja, maar met de andere kaart
    prima, maar om acht uur
    alles klopt op de naam na
    perfect, afgezien van het adres
    ja, al heb ik liever de avond
    oké, liever zaterdag
    ja, maak er vier van
    ok, zonder verzekering
    ja, alleen de eerste
    akkoord, op één voorwaarde
    als het goedkoop is
    als er een terras is wel
    als mijn vrouw het goed vindt
    vlucht ja, hotel nee
    boeken maar nog niet afschrijven
    ja, zodra mijn loon er is
    akkoord indien het vandaag komt
    de dag klopt, de tijd niet
    ok, en nog eentje erbij
    ja, tot maximaal 30 euro
    ja, denk ik
    ok, misschien
    bijna goed
    ik kan niet kiezen
    we zien wel
    als jij het zegt
    maakt niet uit
    eigenlijk wel, geloof ik
    zal wel kloppen
    misschien niet
    geen probleem als het snel gaat
    is goed, wel wat vroeger
    ja, met een kleine wijziging
    ok, maar de helft
    zou ik doen als het goedkoper was
    prima zolang er geen kosten zijn
    ja, verbeter eerst de achternaam
    ja onder voorbehoud
    moeilijk te zeggen
    goed, 19 uur ipv 18 uur
  wait: |
    wacht
    wacht even
    moment
    een momentje
    secondje
    ogenblikje
    ff wachten
    wacht efkes
    nog niet
    zo meteen
    later
    straks
    nu even niet
    laat me nadenken
    even kijken
    ik check het even
    ik moet het mijn man vragen
    ik laat het weten
    ik bevestig later
    ik heb meer tijd nodig
    ok een seconde
    ja wacht
    goed, ik kijk even
    ja momentje
    tuurlijk, een ogenblik
    nee wacht
    niet zo snel
    ben zo terug
    ik zoek mijn pas
    ik denk erover na
    ik zeg het morgen
    nog niet boeken
    vraag het straks nog eens
    ik ben nog aan het lezen
    oké, even controleren
  question: |
    klopt dat?
    is dat correct
    is dat juist
    weet je het zeker
    bent u zeker?
    echt?
    serieus?
    ok?
    toch?
    ja?
    is het bevestigd
    is dat al goedgekeurd
    heb je al geboekt
    is het al afgeschreven
    is de betaling gelukt
    akkoord?
    is dat goed
    alles in orde?
    zeker?
    nee?
    moet ik ja zeggen
    wat gebeurt er als ik akkoord ga
    en als ik nee zeg
    moet ik bevestigen
    hoe bevestig ik
    waar stem ik mee in
    kan ik weigeren
    heb ik ja gezegd
    is ok genoeg
    kunt u de tijd bevestigen
    hoeveel kost het
    wat kost dat
    wat is het totaal
    zijn er extra kosten
    is dat inclusief btw
    is het gratis
    welke kaart
    is dat de eindprijs
    wanneer wordt het afgeschreven
    is dat per persoon
    kan ik later annuleren
    kan ik het nog wijzigen
    hoe laat was het
    welke dag is dat
    waar is het
    hoe lang duurt het
    kan het goedkoper
    is het veilig
    op welke naam
    heb je de juiste datum
    ok en hoeveel is het
    ja, maar wanneer komt het?
    perfect, zit ontbijt erbij?
    was het niet vrijdag
    50 euro?
    is dat oké
    is dat een goed idee
    klopt dat echt
    gaat dat lukken
    ben je het ermee eens
  stop: |
    stop
    stoppen
    stop maar
    hou op
    kappen
    genoeg
    annuleren
    annuleer
    annuleer dat
    alles annuleren
    laat maar
    laat maar zitten
    vergeet het
    vergeet het maar
    afbreken
    afsluiten
    beëindigen
    cancel
    breek maar af
    schei uit
    ik wil niet verder
    ik wil niet doorgaan
    ik wil stoppen
    we stoppen hier
    ik geef het op
    laat me met rust
    ok annuleer
    nee, stop
    stop met vragen
    beëindig het proces
  follow_up: |
    waarom
    waarom?
    hoezo
    waarvoor
    waarom vraag je dat
    waar heeft u dat voor nodig
    wat bedoel je
    hoe bedoelt u
    wat betekent dat
    ik snap het niet
    leg uit
    leg het eens beter uit
    vertel meer
    meer details
    huh
    wablief
    wat was de vraag
    geef een voorbeeld
    ok maar waarom
    ik begrijp je niet
  repeat: |
    herhaal dat eens
    wat?
    sorry?
    pardon?
    wat zeg je?
    wat zei je?
    nog een keer
    herhaal
    herhaal dat
    kun je dat herhalen?
    kunt u dat herhalen?
    zeg dat nog eens
    kunt u dat herhalen
  greeting: |
    hallo
    Hallo!
    hoi
    hey
    hé
    goedemorgen
    goedemiddag
    goedenavond
    goeiedag
    hi
    hoi hoi
    hallo daar
    hallo allemaal
    hoi, hoe gaat het
    goeiemorgen
    yo
    hallo, is daar iemand
    daar ben ik weer
    heey
    hallo bot
  goodbye: |
    doei
    doeg
    daag
    tot ziens
    tot snel
    tot later
    tot morgen
    houdoe
    salukes
    welterusten
    bedankt, doei
    ok tot dan
    fijne dag
    fijne avond nog
    ik moet gaan
    tot de volgende keer
    de groeten
    ik ga ervandoor
    goed weekend
    dat was het, doei
  other: |
    ik wil een tafel reserveren
    zoek vluchten naar Rome
    zet muziek op
    ik heb een taxi nodig
    ik ben mijn pas kwijt
    wat voor weer is het in Gent
    vertel een mop
    wachtwoord vergeten
    ik wil een medewerker spreken
    toon mijn saldo
    Sanne
    Daan de Vries
    Utrecht
    42
    drie
    morgen
    vrijdag om acht uur
    Kerkstraat 5
    ik heet Fatima
    voor twee personen
    merci
    ik voel me super
    het gaat goed met me
    ik ben moe
    het is perfect weer
    haha
    januari
    jas
    Japan
    jaar
    neef
    negen
    oktober
    nietmachine
    Jan
    gisteren
    een akkoord op de gitaar
    de top van de berg
    er klopt iemand op de deur
    mijn verzekering
    ik ben juist thuisgekomen
    onroerend goed
    mijn baas zei ja tegen mijn verlof
    ik heb geen contant geld
    de printer doet het niet
    kamer voor niet-rokers
    de
    en toen
    asdf
    nou ik
    ...
    groot
    de rode
    koffie verkeerd
    ik woon in Leuven
    het regent
    wie ben jij
    doe het licht uit
    mijn pakket kwam kapot aan
    zeg mijn sportabonnement op
    een goed restaurant
    de beste deal voor laptops
    ga naar instellingen
    ik ben vandaag jarig
    help
    sla rechts af
  courtesy: |
    bedankt
    dank je
    dank u
    dank je wel
    dank u wel
    alsjeblieft
    alstublieft
    sorry
    🙂
    😊
    🙏
