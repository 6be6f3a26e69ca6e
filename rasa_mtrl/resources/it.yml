# Model-written examples and word lists for Italian.
words:
  "yes": >-
    sì si sisi certo certamente esatto corretto giusto 👍
  agreement: >-
    ok okay d'accordo bene confermo accetto acconsento procedi
  "no": >-
    no mai negativo rifiuto sbagliato 👎
  negation: >-
    no non nn mai niente nulla nessuno nessun nessuna né neanche nemmeno neppure mica senza
    macché
  condition: >-
    ma se però pero tranne eccetto salvo purché purche sebbene tuttavia invece solo soltanto
    solamente anziché piuttosto meno patto condizione basta dipende prima quando
  number: >-
    due tre quattro cinque sette otto nove dieci undici dodici tredici quattordici quindici
    sedici diciassette diciotto diciannove venti trenta quaranta cinquanta sessanta settanta
    ottanta novanta cento mille
  day: >-
    oggi stasera domani dopodomani ieri lunedì lunedi martedì martedi mercoledì mercoledi
    giovedì giovedi venerdì venerdi sabato domenica weekend
  filler: >-
    ehm eh mm mmm ah beh be allora dunque ecco per favore piacere cortesia grazie
  preposition: >-
    a ad al alla alle da dal dalla dalle per in nel nella di su verso tra fra
  frequent: >-
    di e il la che a è un per in una mi i le da con del si lo ho al sono della io ti come cosa
    mio mia ci questo più o ha alle gli nel anche qual tu
  interrogative: >-
    qual quale quali dove quanto quanta come chi c'è avete
  # These are next to a personal name.
  title: >-
    signor signore signora signorina sig dott dottor dottoressa
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    tra, fra
  ordinal_suffix: >-
    º, ª
  relative_date: >-
    fine settimana, questa sera
  deictic: >-
    questo, questa, prossimo, prossima, scorso, scorsa
  connector: >-
    di, del, della, il, la, un
  clock_word: >-
    in punto
  clock_fraction: >-
    mezza, mezzo, quarto
  clock_link: >-
    meno
  minute_link: >-
    e
phrases:
  acknowledgement: >-
    grazie, capito
  conjunction: >-
    e, o, oppure
  rejection_before: >-
    non, tranne, eccetto, invece di, invece del, invece che, anziché, al posto di, non voglio, né
  rejection_after_date: >-
    non va bene, non posso
  rejection_gap: >-
    il, lo, la, le, l, un, una, a, al, alle, di, da, in, per
examples:
  affirm: |
    sì
    si
    Sì.
    sii
    sisi
    SÌ!
    sì sì
    certo
    certamente
    certo che sì
    ok
    okay
    va bene
    vabbene
    d'accordo
    va benissimo
    ci sto
    bene
    intesi
    affare fatto
    corretto
    esatto
    giusto
    proprio così
    è così
    è corretto
    tutto giusto
    esattamente
    vero
    affermativo
    perfetto
    ottimo
    benissimo
    fantastico
    ovvio
    ovviamente
    assolutamente sì
    naturalmente
    sicuro
    top
    sì, per favore
    si grazie
    sì, grazie mille
    ok grazie
    perfetto, grazie
    volentieri
    con piacere
    ma sì
    eh sì
    sì dai
    per me va bene
    mi va bene
    mi sta bene
    mi sembra ottimo
    suona bene
    per me è ok
    buona idea
    così è perfetto
    i dati sono corretti
    mi piace
    vai
    vai pure
    procedi
    proceda pure
    fallo
    prenota
    sì, addebita pure
    invia
    andiamo avanti
    sì, faccia la prenotazione
    confermo
    confermato
    accetto
    sono d'accordo
    acconsento
    autorizzo
    approvo
    do il mio consenso
    concordo
    hai il mio permesso
    nessun problema
    non c'è problema
    perché no
    come no
    niente da cambiare
    non mi dispiace, procedi
    senza dubbio
    ok no problem
    nulla in contrario
    senz'altro
    lo voglio
    sì, sono sicura
    lo prendo
    ho detto di sì
    è un sì
    aggiudicato
    👍
    è quello che ho chiesto
    sì è giusto
    facciamo così
    sì, tutto a posto
    ok va bene
    certo, prenota pure
    d'accordo, benissimo
    sì esatto, grazie
    decisamente sì
    altroché
    tutto ok
    va bene, dai
    ho controllato, è tutto corretto
  negate: |
    no
    No.
    nooo
    NO!
    no no
    nono
    macché
    per niente
    negativo
    mai
    no grazie
    grazie ma no
    meglio di no
    preferisco di no
    passo
    neanche per sogno
    non se ne parla
    in nessun caso
    manco morto
    niente affatto
    certo che no
    assolutamente no
    ovviamente no
    decisamente no
    proprio no
    ma no
    eh no
    mi dispiace, no
    non credo
    direi di no
    sbagliato
    errato
    è sbagliato
    non è corretto
    non è così
    falso
    ti sbagli
    tutto sbagliato
    c'è un errore
    i dati sono errati
    non va bene
    non mi va bene
    non mi sta bene
    mi sembra pessimo
    suona male
    per me non è ok
    cattiva idea
    non mi piace
    va malissimo
    non mi va
    non farlo
    non prenotare
    non addebitare nulla
    non inviare
    non proceda
    non confermare
    non lo voglio
    non mi interessa
    non serve
    per favore no
    non sono d'accordo
    dissento
    non accetto
    non confermo
    non autorizzo
    rifiuto
    rifiutato
    inaccettabile
    nego il consenso
    non ci sto
    ho cambiato idea
    non ho mai detto di sì
    non ho accettato questo
    ho detto di no
    ci ho ripensato
    anzi no
    non è quello che ho chiesto
    ritiro il consenso
    👎
    sono contrario
    sì, vabbè, no
    ok, scordatelo
    ottimo, è sbagliato
    bene, troppo caro
    ok no
    va be', meglio di no
    sì certo, te lo sogni
    perfetto, hai sbagliato tutto
    ok non lo voglio
    ecco, no
    no, martedì
    data sbagliata
    no, ho detto tre
    non quello
    troppo caro
    a quell'ora non posso
    no, l'altra carta
    non è il mio nome
    impossibile
    questo sì che è sbagliato
    mi dà fastidio
    è un problema
    nossignore
    così no
    stavolta no
    non mi conviene
    escluso
    pessimo
    hai capito male
    purtroppo no
  hedge: |
    forse
    può darsi
    può essere
    possibile
    suppongo
    credo di sì
    penso di sì
    probabilmente
    non so
    non sono sicuro
    dipende
    quasi
    più o meno
    in parte
    sì e no
    boh
    ni
    in teoria sì
    sono indecisa
    mah
    sì ma non venerdì
    ok se è gratis
    bene, ma facciamo tre
    sì, prima cambia l'orario
    corretto tranne la data
    sì ma
    ok ma più economico
    solo se posso annullare
    sì, purché ci sia posto
    certo, a meno che non piova
    sì, ma con l'altra carta
    va bene, però alle otto
    tutto giusto a parte il nome
    perfetto, eccetto l'indirizzo
    sì, anche se preferirei la sera
    ok, meglio sabato
    sì, fanne quattro
    ok, senza assicurazione
    sì, solo il primo
    d'accordo, a una condizione
    se costa poco
    se c'è il dehors sì
    se mia moglie è d'accordo
    sì al volo, no all'hotel
    prenota ma non addebitare ancora
    sì, quando mi pagano
    accetto a patto che arrivi oggi
    il giorno sì, l'ora no
    ok, e aggiungine uno
    sì, fino a 30 euro
    sì, credo
    ok, forse
    quasi giusto
    non riesco a decidere
    vedremo
    se lo dici tu
    fa lo stesso
    in linea di massima sì
    dovrebbe andare
    forse no
    nessun problema se è veloce
    mi va bene, ma più presto
    sì, con una piccola modifica
    ok ma solo metà
    lo farei se costasse meno
    va bene basta che non ci siano commissioni
    sì, correggi prima il cognome
    sì con riserva
    ho dei dubbi
    insomma
  wait: |
    aspetta
    aspetti
    un attimo
    un secondo
    un momento
    un attimino
    dammi un minuto
    aspe
    non ancora
    attenda
    dopo
    più tardi
    non adesso
    fammi pensare
    fammi vedere
    ora controllo
    devo chiedere a mio marito
    ti faccio sapere
    confermo più tardi
    mi serve più tempo
    ok un secondo
    sì, aspetta
    va bene, fammi guardare
    sì un attimo
    certo, un momento
    no aspetta
    non così in fretta
    torno subito
    sto cercando la carta
    ci penso
    te lo dico domani
    non farlo ancora
    richiedimelo dopo
    sto ancora leggendo
    bene, fammi verificare
  question: |
    è corretto?
    è giusto così?
    va bene?
    sei sicuro
    sicuro?
    davvero?
    sul serio?
    ok?
    giusto?
    sì?
    è confermato?
    è già stato confermato?
    hai già prenotato
    mi avete già addebitato?
    il pagamento è passato?
    d'accordo?
    corretto?
    tutto a posto?
    vero?
    no?
    devo dire di sì
    cosa succede se accetto
    e se dico di no
    devo confermare?
    come confermo
    cosa sto accettando
    posso rifiutare
    ho detto sì?
    basta un ok?
    mi puoi confermare l'orario
    quanto costa
    quant'è
    qual è il totale
    ci sono commissioni
    iva inclusa?
    è gratis?
    su quale carta
    è il prezzo finale?
    quando mi addebitate
    è a persona?
    posso annullare dopo
    si può cambiare poi
    a che ora era
    che giorno è
    dove si trova
    quanto ci vuole
    c'è qualcosa di più economico
    è sicuro pagare qui
    a che nome
    hai la data giusta
    ok e quanto viene
    sì, ma quando arriva?
    perfetto, la colazione è inclusa?
    non era venerdì?
    50 euro?
    ti sembra giusto
    secondo te è una buona idea
    siamo sicuri che va bene
    funzionerà
    sei d'accordo
  stop: |
    stop
    fermati
    ferma tutto
    basta
    smettila
    alt
    annulla
    annullare
    annulla tutto
    cancella
    lascia stare
    lascia perdere
    lasci stare
    fa niente, lascia
    interrompi
    esci
    termina
    dimentica tutto
    come non detto
    basta così
    non voglio continuare
    non voglio più andare avanti
    voglio smettere
    fermiamoci qui
    ci rinuncio
    lasciami in pace
    ok annulla
    no, annulla
    basta domande
    interrompa la procedura
  follow_up: |
    perché
    perché?
    xké
    come mai
    perché me lo chiedi
    a cosa ti serve
    cosa intendi
    in che senso
    che significa
    non capisco
    spiegami
    spiega meglio
    dimmi di più
    più dettagli
    qual era la domanda
    cioè
    fammi un esempio
    ok ma perché
    non ho capito
  repeat: |
    ripeti per favore
    come?
    cosa?
    scusa?
    prego?
    eh?
    ripeti
    ripeta
    puoi ripetere?
    può ripetere?
    cosa hai detto?
    dillo di nuovo
    cosa
    può ripetere
  greeting: |
    ciao
    Ciao!
    ciaoo
    salve
    buongiorno
    buonasera
    buon pomeriggio
    buondì
    ehi
    hey
    ciao, come va
    ciao a tutti
    ehilà
    salve, buongiorno
    rieccomi
    ciao, c'è qualcuno
    piacere
    giorno
    weila
    ciao bot
  goodbye: |
    arrivederci
    arrivederla
    a presto
    a dopo
    a domani
    ci vediamo
    ci sentiamo
    addio
    ciao ciao
    buonanotte
    grazie, arrivederci
    ok a presto
    buona giornata
    buona serata
    devo andare
    alla prossima
    scappo
    stammi bene
    buon weekend
    è tutto, ciao
  other: |
    vorrei prenotare un tavolo
    cerca voli per Palermo
    metti della musica
    mi serve un taxi
    ho perso la carta
    che tempo fa a Torino
    raccontami una barzelletta
    ho dimenticato la password
    voglio parlare con un operatore
    mostrami il saldo
    Giulia
    Marco Esposito
    Bologna
    42
    tre
    domani
    venerdì alle otto
    via Roma 5
    mi chiamo Sara
    per due persone
    ti ringrazio
    mi sento benissimo
    sto bene
    sono stanca
    è una giornata perfetta
    ahahah
    Siena
    Sicilia
    sito
    sim bloccata
    novembre
    notte
    nonna
    nord
    nove
    ieri
    un buono sconto
    un caffè corretto
    un certo signor Bianchi
    si parte alle sei
    un posto sicuro per i bagagli
    l'accordo è arrivato per posta
    il capo ha detto sì alle ferie
    non ho contanti
    la stampante non funziona
    camera non fumatori
    il
    e quindi
    asdf
    è che io
    ...
    grande
    quello rosso
    un cappuccino
    abito a Lugano
    sta piovendo
    chi sei
    spegni la luce
    il pacco è arrivato rotto
    disdici l'abbonamento in palestra
    un buon ristorante
    imperfetto di andare
    vai alle impostazioni
    oggi è il mio compleanno
    aiuto
    gira a destra
  courtesy: |
    grazie
    grazie mille
    molte grazie
    per favore
    per piacere
    scusa
    mi dispiace
    🙂
    😊
    🙏
