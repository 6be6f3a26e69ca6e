# Model-written examples and word lists for German.
words:
  "yes": >-
    ja jo jep jup jawohl genau richtig korrekt stimmt natürlich 👍
  agreement: >-
    ok okay klar passt ordnung einverstanden bestätige akzeptiere
  "no": >-
    nein nee nö niemals keinesfalls falsch 👎
  negation: >-
    nein nicht nich net ned nichts nix nie niemals niemand nirgends kein keine keinen keinem
    keiner keines keins keinesfalls keineswegs weder ohne nee ne nö
  condition: >-
    aber wenn falls sofern solange außer ausser ausgenommen vorausgesetzt obwohl jedoch
    allerdings statt anstatt stattdessen nur sondern lieber erst zuerst vorher sobald bedingung
    abgesehen
  number: >-
    eins zwei zwo drei vier fünf sechs sieben acht neun zehn elf zwölf dreizehn vierzehn
    fünfzehn sechzehn siebzehn achtzehn neunzehn zwanzig dreißig dreissig vierzig fünfzig
    sechzig siebzig achtzig neunzig hundert tausend
  day: >-
    heute morgen übermorgen gestern vorgestern montag dienstag mittwoch donnerstag freitag
    samstag sonnabend sonntag wochenende
  filler: >-
    äh ähm öhm hm hmm also na naja ach oh halt bitte danke dankeschön
  preposition: >-
    nach von vom für in im an am um zu zum zur bei ab aus bis auf gegen
  frequent: >-
    der die das und ich ist in zu den ein eine es sie du mit von für auf mir mich im am dem was
    wie wir mein meine an auch kann habe bin sind so dass einen oder um noch
  interrogative: >-
    was welche welcher welches wann wo wie wer gibt haben
  # These are next to a personal name.
  title: >-
    herr herrn frau dr
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    in
  relative_date: >-
    heute abend, heute nacht
  deictic: >-
    diese, dieser, diesen, dieses, nächste, nächster, nächsten, nächstes, kommende, kommenden,
    kommender, letzte, letzten, letzter
  connector: >-
    am, den, der, dem, in
  clock_word: >-
    uhr
  clock_fraction: >-
    halb, viertel, dreiviertel
  clock_link: >-
    vor
  minute_link: >-
    nach
phrases:
  acknowledgement: >-
    danke, dankeschön, dank, verstanden, verstehe
  conjunction: >-
    und, oder, sowie
  rejection_before: >-
    nicht, kein, keine, keinen, außer, ausser, statt, anstatt, anstelle von, weder, ausgenommen
  rejection_after_date: >-
    geht nicht, passt nicht, passt mir nicht, kann ich nicht, ist falsch
  rejection_gap: >-
    der, die, das, den, dem, ein, eine, einen, am, um, in, im, nach, von, für, ab, aus
examples:
  affirm: |
    ja
    Ja.
    jaa
    jo
    jep
    jup
    JA!
    jawohl
    klar
    na klar
    ok
    okay
    oki
    in Ordnung
    alles klar
    geht klar
    passt
    passt scho
    gut
    abgemacht
    richtig
    korrekt
    genau
    stimmt
    das stimmt
    ganz genau
    alles richtig
    so ist es
    exakt
    das ist korrekt
    perfekt
    super
    prima
    sehr gut
    wunderbar
    natürlich
    selbstverständlich
    auf jeden Fall
    sicher
    unbedingt
    ja bitte
    ja gerne
    ja, danke
    ok danke
    perfekt, vielen Dank
    gerne
    sehr gern
    aber ja
    ja genau
    freilich
    passt mir
    das passt mir gut
    klingt gut
    hört sich gut an
    sieht gut aus
    für mich ok
    gute Idee
    so ist es perfekt
    die Angaben stimmen
    gefällt mir
    mach das
    mach ruhig
    nur zu
    leg los
    bitte buchen
    ja, buchen Sie ab
    schick es ab
    los geht's
    fahren Sie fort
    ja, bitte reservieren
    bestätigt
    ich bestätige
    einverstanden
    ich stimme zu
    ich willige ein
    ich akzeptiere
    genehmigt
    bin einverstanden
    Sie haben meine Zustimmung
    hiermit bestätige ich das
    kein Problem
    warum nicht
    keine Änderungen nötig
    nichts dagegen
    hab nix dagegen
    macht mir nichts aus
    ohne Zweifel
    ok kein Ding
    keine Einwände
    spricht nichts dagegen
    ich will das
    ja, ich bin sicher
    nehme ich
    ich hab ja gesagt
    bin dabei
    logo
    👍
    genau das wollte ich
    ja das ist richtig
    so machen wir das
    ja, alles in Ordnung
    jo passt
    klar, buch das
    okay, sehr schön
    stimmt so, danke
    definitiv
    auf jeden
    von mir aus gern
    gut, dann mach
    habe es geprüft, alles korrekt
  negate: |
    nein
    Nein.
    nee
    ne
    nö
    NEIN!
    nein nein
    nope
    negativ
    niemals
    nein danke
    danke, nein
    lieber nicht
    besser nicht
    ich verzichte
    auf keinen Fall
    kommt nicht in Frage
    keinesfalls
    bloß nicht
    keine Chance
    natürlich nicht
    sicher nicht
    absolut nicht
    definitiv nicht
    überhaupt nicht
    leider nein
    ach nee
    ich glaube nicht
    eher nicht
    ganz und gar nicht
    falsch
    inkorrekt
    das ist falsch
    stimmt nicht
    nicht richtig
    das ist nicht korrekt
    Sie irren sich
    alles falsch
    da ist ein Fehler
    die Angaben stimmen nicht
    passt nicht
    passt mir gar nicht
    klingt schlecht
    hört sich nicht gut an
    sieht falsch aus
    für mich nicht ok
    schlechte Idee
    gefällt mir nicht
    nicht in Ordnung
    das geht nicht
    mach das nicht
    nicht buchen
    bitte nichts abbuchen
    nicht abschicken
    nicht bestätigen
    bitte nicht
    will ich nicht
    kein Interesse
    nicht nötig
    kein Bedarf
    nicht einverstanden
    ich stimme nicht zu
    ich widerspreche
    ich lehne ab
    abgelehnt
    das akzeptiere ich nicht
    ich weigere mich
    inakzeptabel
    das bestätige ich nicht
    ich erlaube das nicht
    hab es mir anders überlegt
    ich habe nie ja gesagt
    dem habe ich nicht zugestimmt
    ich sagte nein
    doch nicht
    das wollte ich nicht
    ich widerrufe meine Zustimmung
    👎
    ich bin dagegen
    ohne mich
    ja nee
    ok vergiss das
    super, das ist falsch
    gut, zu teuer
    ok nein
    okay, lieber nicht
    ja klar, träum weiter
    toll, alles verkehrt
    alles klar, will ich nicht
    genau das nicht
    nein, Dienstag
    falsches Datum
    nein, ich sagte drei
    das nicht
    zu teuer
    da kann ich nicht
    nein, die andere Karte
    so heiße ich nicht
    unmöglich
    ausgeschlossen
    das stört mich
    das ist ein Problem
    so nicht
    diesmal nicht
    ich habe was dagegen
    passt ned
    auf gar keinen
    furchtbar
    falsch verstanden
    von wegen
  hedge: |
    vielleicht
    vllt
    eventuell
    kann sein
    vermutlich
    ich glaube schon
    ich denke schon
    wahrscheinlich
    weiß nicht
    bin nicht sicher
    kommt drauf an
    fast
    mehr oder weniger
    teilweise
    jein
    keine Ahnung
    naja
    im Prinzip ja
    bin unentschlossen
    hmm
    ja, aber nicht Freitag
    ok wenn es kostenlos ist
    gut, aber mach drei draus
    ja, ändere erst die Uhrzeit
    korrekt bis auf das Datum
    ja aber
    ok aber billiger
    nur wenn ich stornieren kann
    ja, sofern Platz ist
    klar, außer es regnet
    ja, aber mit der anderen Karte
    passt, aber um acht
    alles richtig außer dem Namen
    perfekt, abgesehen von der Adresse
    ja, obwohl mir abends lieber wäre
    okay, lieber Samstag
    ja, mach vier
    ok, ohne Versicherung
    ja, nur das erste
    einverstanden, unter einer Bedingung
    wenn es günstig ist
    falls es eine Terrasse gibt ja
    wenn meine Frau zustimmt
    Flug ja, Hotel nein
    buchen, aber noch nicht abbuchen
    ja, sobald mein Gehalt da ist
    ja, vorausgesetzt es kommt heute
    der Tag stimmt, die Zeit nicht
    ok, und noch eins dazu
    ja, bis maximal 30 Euro
    ja, glaub ich
    ok, vielleicht
    fast richtig
    kann mich nicht entscheiden
    mal sehen
    wenn du meinst
    egal
    eigentlich schon
    müsste passen
    vielleicht auch nicht
    kein Problem, wenn es schnell geht
    passt, allerdings früher
    ja, mit einer kleinen Änderung
    ok, aber nur die Hälfte
    würde ich, wenn es billiger wäre
    in Ordnung, solange keine Gebühr anfällt
    ja, vorher den Namen korrigieren
    ja unter Vorbehalt
    schwer zu sagen
    gut, 19 statt 18 Uhr
  wait: |
    warte
    warten Sie
    Moment
    einen Moment bitte
    Sekunde
    Augenblick
    moment mal
    wart kurz
    noch nicht
    gleich
    später
    nachher
    jetzt nicht
    lass mich überlegen
    ich schau kurz nach
    ich prüfe das
    muss erst meinen Mann fragen
    ich melde mich
    ich bestätige später
    ich brauche mehr Zeit
    ok eine Sekunde
    ja warte
    gut, ich schaue mal
    jo, moment
    klar, einen Augenblick
    nein, warte
    nicht so schnell
    bin gleich zurück
    ich suche meine Karte
    ich denke drüber nach
    ich sag morgen Bescheid
    noch nicht buchen
    frag mich später
    ich lese noch
    okay, lass mich nachsehen
  question: |
    ist das richtig?
    ist das korrekt
    stimmt das
    bist du sicher
    sind Sie sicher?
    wirklich?
    echt?
    ok?
    richtig?
    ja?
    ist es bestätigt
    wurde das bestätigt
    hast du schon gebucht
    wurde schon abgebucht
    ging die Zahlung durch
    einverstanden?
    passt das
    alles klar?
    sicher?
    nein?
    soll ich ja sagen
    was passiert, wenn ich zustimme
    und wenn ich nein sage
    muss ich bestätigen
    wie bestätige ich
    wozu stimme ich da zu
    kann ich ablehnen
    habe ich ja gesagt
    reicht ein ok
    können Sie die Uhrzeit bestätigen
    wie viel kostet das
    was kostet es
    wie hoch ist die Summe
    gibt es Gebühren
    ist das mit Mehrwertsteuer
    ist das kostenlos
    welche Karte
    ist das der Endpreis
    wann wird abgebucht
    gilt das pro Person
    kann ich später stornieren
    lässt sich das noch ändern
    um wie viel Uhr war das
    welcher Tag ist das
    wo ist das
    wie lange dauert es
    geht es billiger
    ist das sicher
    auf welchen Namen
    hast du das richtige Datum
    ok und was macht das
    ja, aber wann kommt es?
    perfekt, ist Frühstück dabei?
    war das nicht Freitag
    50 Euro?
    ist das in Ordnung
    ist das eine gute Idee
    geht das wirklich klar
    klappt das
    stimmst du zu
  stop: |
    stopp
    stop
    halt
    hör auf
    aufhören
    Schluss
    abbrechen
    Abbruch
    brich das ab
    alles abbrechen
    vergiss es
    vergessen Sie es
    lass es
    lass gut sein
    beenden
    Ende
    hat sich erledigt
    es reicht
    genug
    schon gut, lass mal
    ich will nicht weitermachen
    ich möchte nicht fortfahren
    ich will aufhören
    hören wir hier auf
    ich gebe auf
    lass mich in Ruhe
    ok abbrechen
    nein, abbrechen
    frag nicht weiter
    Vorgang beenden
  follow_up: |
    warum
    wieso?
    weshalb
    wozu
    warum fragst du
    wofür brauchen Sie das
    was meinst du
    wie meinen Sie das
    was heißt das
    verstehe ich nicht
    erklär mal
    bitte genauer erklären
    erzähl mir mehr
    mehr Details
    inwiefern
    gib mir ein Beispiel
    ok aber warum
    das habe ich nicht verstanden
  repeat: |
    nochmal bitte
    wiederhol das
    was war die Frage
    wie bitte?
    bitte?
    was?
    hä?
    nochmal
    noch einmal
    noch mal
    wiederhole das
    wiederholen
    kannst du das wiederholen?
    können Sie das wiederholen?
    was hast du gesagt?
    sag das nochmal
    hä
    können Sie das wiederholen
  greeting: |
    hallo
    Hallo!
    hi
    hey
    guten Morgen
    guten Tag
    guten Abend
    moin
    servus
    grüß Gott
    grüezi
    huhu
    hallöchen
    hallo zusammen
    hi, wie geht's
    moin moin
    grüß dich
    hallo, ist da jemand
    nabend
    hallo Bot
  goodbye: |
    tschüss
    tschüs
    tschau
    ciao
    auf Wiedersehen
    bis bald
    bis später
    bis morgen
    mach's gut
    gute Nacht
    danke, tschüss
    ok bis dann
    schönen Tag noch
    schönen Abend noch
    ich muss los
    bis zum nächsten Mal
    baba
    ade
    schönes Wochenende
    das war's, tschüss
  other: |
    ich möchte einen Tisch reservieren
    such Flüge nach Wien
    spiel Musik
    ich brauche ein Taxi
    ich habe meine Karte verloren
    wie ist das Wetter in Kiel
    erzähl einen Witz
    Passwort vergessen
    ich will einen Mitarbeiter sprechen
    zeig meinen Kontostand
    Lena
    Murat Schneider
    Leipzig
    42
    drei
    übermorgen
    Freitag um acht
    Hauptstraße 5
    ich heiße Jonas
    für zwei Personen
    dankeschön
    ich fühle mich super
    mir geht's gut
    ich bin müde
    das Wetter ist perfekt
    haha
    Januar
    Jacke
    Japan
    Jahr
    neun
    Nichte
    Oktober
    Norden
    Jan
    gestern
    klare Brühe
    Super tanken
    die Stimme ist zu leise
    mein Pass ist abgelaufen
    Ordnung im Keller
    das ist ja ein Wetter heute
    mein Chef hat ja zum Urlaub gesagt
    ich habe kein Bargeld
    der Drucker geht nicht
    Nichtraucherzimmer
    der
    und dann
    asdf
    also ich
    ...
    groß
    das rote
    Milchkaffee
    ich wohne in Graz
    es regnet
    wer bist du
    mach das Licht aus
    mein Paket kam kaputt an
    kündige mein Fitnessabo
    ein gutes Restaurant
    Perfekt von gehen
    ich habe richtig Hunger
    heute habe ich Geburtstag
    Hilfe
    rechts abbiegen
  courtesy: |
    danke
    danke schön
    danke sehr
    vielen Dank
    besten Dank
    bitte
    Entschuldigung
    tut mir leid
    🙂
    😊
    🙏
