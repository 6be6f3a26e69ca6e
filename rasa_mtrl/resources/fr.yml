# Model-written examples and word lists for French.
words:
  "yes": >-
    oui ouais ouaip exact exactement absolument correct affirmatif 👍
  agreement: >-
    ok d'accord entendu sûr confirme j'accepte valide
  "no": >-
    non nan jamais négatif refuse faux 👎
  negation: >-
    non ne n pas jamais rien aucun aucune ni nul nulle nullement aucunement sans guère nan nest
    nai
  condition: >-
    mais si sauf excepté hormis pourvu condition seulement uniquement cependant toutefois
    pourtant quoique plutôt plutot moins tant réserve contre dépend avant d'abord quand
  number: >-
    deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize
    dix-sept dix-huit dix-neuf vingt trente quarante cinquante soixante soixante-dix septante
    quatre-vingts huitante quatre-vingt-dix nonante cent mille
  day: >-
    aujourd'hui aujourdhui demain après-demain hier avant-hier lundi mardi mercredi jeudi
    vendredi samedi dimanche week-end weekend
  filler: >-
    euh heu hum hmm ben bah bon alors eh ah merci svp stp s'il vous te plaît plait
  preposition: >-
    à a au aux de du depuis pour en dans vers chez sur
  frequent: >-
    de la le et les des à un une je est que en pour du il vous ce qui dans au sur me mon ma avec
    tu ça c'est on par se ou y a mes votre quel j'ai moi
  interrogative: >-
    quel quelle quels quelles où combien comment qui avez
  # These are next to a personal name.
  title: >-
    monsieur madame mademoiselle mme mlle dr
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    dans
  ordinal_suffix: >-
    er, ère, ème
  relative_date: >-
    après-demain, avant-hier, ce soir, week-end
  deictic: >-
    ce, cette, prochain, prochaine, dernier, dernière, suivant
  connector: >-
    de, du, le, la, l
  clock_word: >-
    h, heure, heures, pile
  clock_fraction: >-
    demie, demi, quart
  clock_link: >-
    et, moins
phrases:
  acknowledgement: >-
    merci, compris, je vois, noté
  conjunction: >-
    et, ou
  rejection_before: >-
    pas, sauf, excepté, au lieu de, au lieu du, plutôt que, à part, ni, et non
  rejection_after_date: >-
    ne va pas, ne me convient pas, ne convient pas
  rejection_gap: >-
    le, la, les, l, un, une, à, au, de, en, pour
examples:
  affirm: |
    oui
    Oui.
    ouais
    ouaip
    ouii
    OUI !
    oui oui
    bien sûr
    bien sur que oui
    évidemment
    ok
    okay
    d'accord
    dac
    daccord
    ça marche
    ca roule
    entendu
    ça joue
    oki
    correct
    exact
    exactement
    c'est ça
    c'est bien ça
    tout à fait
    c'est exact
    tout est bon
    absolument
    affirmatif
    parfait
    super
    nickel
    très bien
    impeccable
    c'est bon
    top
    génial
    carrément
    marché conclu
    oui s'il vous plaît
    oui stp
    oui merci
    ok merci
    parfait, merci beaucoup
    volontiers
    avec plaisir
    je veux bien
    bah oui
    mais oui
    ça me va
    ça me convient
    ça m'arrange
    ça a l'air bien
    c'est bon pour moi
    ok pour moi
    bonne idée
    c'est parfait comme ça
    les infos sont correctes
    ça me plaît
    vas-y
    allez-y
    fais-le
    go
    réservez
    oui, débitez ma carte
    envoie
    c'est parti
    vous pouvez continuer
    oui, faites la réservation
    je confirme
    confirmé
    j'accepte
    je suis d'accord
    je donne mon accord
    j'autorise le paiement
    je valide
    validé
    je consens
    vous avez mon feu vert
    pas de problème
    pas de souci
    pourquoi pas
    aucun souci
    rien à changer
    ça ne me dérange pas
    sans aucun doute
    ok pas de pb
    aucune objection
    je n'y vois pas d'inconvénient
    je le veux
    oui, j'en suis sûre
    je prends
    j'ai dit oui
    c'est oui
    banco
    👍
    c'est ce que j'ai demandé
    oui c'est correct
    rien à redire
    oui, tout est en ordre
    ouais ça marche
    bien sûr, réserve
    d'accord, très bien
    oui c'est ça, merci
    je suis partant
    certainement
    en effet
    bon, allez, oui
    j'ai vérifié, c'est juste
  negate: |
    non
    Non.
    nan
    nope
    nonnn
    NON !
    non non
    pas du tout
    négatif
    pantoute
    non merci
    merci mais non
    vaut mieux pas
    je préfère pas
    je passe
    pas question
    hors de question
    en aucun cas
    jamais
    sans façon
    bien sûr que non
    absolument pas
    certainement pas
    évidemment que non
    surtout pas
    bah non
    mais non
    désolé, non
    je ne pense pas
    pas vraiment
    incorrect
    faux
    c'est faux
    ce n'est pas correct
    c'est pas ça
    inexact
    vous vous trompez
    tout est faux
    il y a une erreur
    les infos sont fausses
    ça ne me va pas
    ça me convient pas
    ça m'arrange pas
    ça a l'air nul
    c'est pas bon
    pas ok pour moi
    mauvaise idée
    ça me plaît pas
    ça marche pas pour moi
    ça ne va pas du tout
    ne fais pas ça
    ne réservez pas
    ne débitez rien
    n'envoie pas
    ne validez pas
    confirme pas
    je n'en veux pas
    pas intéressé
    pas besoin
    pas la peine
    pas d'accord
    je ne suis pas d'accord
    je n'accepte pas
    je ne confirme pas
    je n'autorise pas ça
    je refuse
    refusé
    inacceptable
    je ne donne pas mon accord
    je décline
    j'ai changé d'avis
    je n'ai jamais dit oui
    j'ai pas accepté ça
    j'ai dit non
    c'est non
    finalement non
    ce n'est pas ce que j'ai demandé
    je retire mon accord
    👎
    je suis contre
    ouais non
    ok oublie ça
    super, c'est faux
    d'accord, trop cher
    ok non
    bon, je préfère pas
    oui bah non
    parfait, tout est erroné
    ok j'en veux pas
    ouais c'est ça, dans tes rêves
    non, mardi
    mauvaise date
    non, j'ai dit trois
    pas celui-là
    trop cher
    je peux pas à cette heure
    non, l'autre carte
    ce n'est pas mon nom
    impossible
    c'est mort
    ça me dérange
    ça pose problème
    non monsieur
    pas comme ça
    pas cette fois
    je m'y oppose
    sûrement pas
    c'est nul
    tu as mal compris
    malheureusement non
  hedge: |
    peut-être
    ptet
    possible
    ça se peut
    je suppose
    je crois que oui
    je pense
    probablement
    je sais pas
    pas sûr
    ça dépend
    presque
    plus ou moins
    en partie
    oui et non
    aucune idée
    mouais
    en principe oui
    j'hésite
    bof
    oui mais pas vendredi
    ok si c'est gratuit
    bien, mais mettez-en trois
    oui, change l'heure d'abord
    correct sauf la date
    oui mais
    ok mais moins cher
    seulement si je peux annuler
    oui, à condition qu'il y ait de la place
    bien sûr, à moins qu'il pleuve
    oui mais avec l'autre carte
    ça marche, mais à 20h
    tout est bon à part le nom
    parfait, excepté l'adresse
    oui, même si je préfère le soir
    d'accord, plutôt samedi
    oui, mets-en quatre
    ok, sans l'assurance
    oui, juste le premier
    d'accord, à une condition
    si c'est pas cher
    s'il y a une terrasse oui
    si ma femme est d'accord
    oui pour le vol, non pour l'hôtel
    réserve mais ne débite pas encore
    oui, quand je serai payé
    j'accepte pourvu que ça arrive aujourd'hui
    le jour oui, l'heure non
    ok, et ajoutes-en un
    oui, 30 euros maximum
    oui je crois
    ok, j'imagine
    c'est presque ça
    je n'arrive pas à me décider
    on verra
    si tu le dis
    peu importe
    a priori oui
    ça devrait aller
    peut-être pas
    pas de souci si c'est rapide
    ça me va, par contre plus tôt
    oui, avec un petit changement
    ok mais que la moitié
    je dirais oui si c'était moins cher
    d'accord tant qu'il n'y a pas de frais
    oui, corrigez le nom avant
    oui sous réserve
    chais pas trop
    sans doute
  wait: |
    attends
    attendez
    un instant
    une seconde
    deux secondes
    une minute stp
    minute
    patientez
    pas encore
    pas tout de suite
    plus tard
    tout à l'heure
    pas maintenant
    laisse-moi réfléchir
    je regarde
    je vérifie
    je dois demander à mon mari
    je vous tiens au courant
    je confirmerai plus tard
    il me faut plus de temps
    ok une seconde
    oui attends
    d'accord, je vais voir
    ouais 2 sec
    bien sûr, un moment
    non attends
    pas si vite
    je reviens
    je cherche ma carte
    je vais y réfléchir
    je te dis demain
    ne le fais pas encore
    redemande-moi après
    je suis en train de lire
    bon, laissez-moi vérifier
  question: |
    c'est correct ?
    est-ce correct
    est-ce que c'est bon
    tu es sûr
    vous êtes sûr ?
    vraiment ?
    sérieux ?
    ok ?
    d'accord ?
    oui ?
    c'est confirmé ?
    est-ce que c'est validé
    avez-vous réservé
    j'ai déjà été débité ?
    le paiement est passé ?
    ça marche ?
    c'est bien ça ?
    tout est bon ?
    ah bon ?
    non ?
    dois-je dire oui
    que se passe-t-il si j'accepte
    et si je dis non
    faut-il confirmer
    comment je valide
    j'accepte quoi au juste
    puis-je refuser
    j'ai dit oui ?
    un ok suffit ?
    pouvez-vous confirmer l'heure
    combien ça coûte
    c'est combien
    quel est le total
    y a-t-il des frais
    c'est ttc ?
    est-ce gratuit
    sur quelle carte
    c'est le prix final ?
    quand serai-je débité
    c'est par personne ?
    est-ce que je peux annuler après
    on peut modifier ensuite ?
    c'était à quelle heure
    c'est quel jour
    c'est où
    ça prend combien de temps
    y a moins cher ?
    est-ce sécurisé
    à quel nom
    as-tu la bonne date
    ok et ça fait combien
    oui mais ça arrive quand ?
    parfait, le petit déj est compris ?
    c'était pas vendredi ?
    50 euros ?
    est-ce que ça vous va
    est-ce une bonne idée
    t'es certain que c'est bon
    est-ce que ça va marcher
    es-tu d'accord
  stop: |
    stop
    arrête
    arrêtez
    arrête tout
    ça suffit
    assez
    annule
    annuler
    annulez ça
    annule tout
    laisse tomber
    laissez tomber
    oublie
    oubliez tout
    abandonner
    quitter
    terminer
    annulation
    laisse faire
    tant pis, on arrête
    je ne veux pas continuer
    je veux plus continuer
    je veux arrêter
    on s'arrête là
    j'abandonne
    laisse-moi tranquille
    ok annule
    non, annulez
    arrête de demander
    interrompez la procédure
  follow_up: |
    pourquoi
    pourquoi ?
    pk
    pour quoi faire
    pourquoi cette question
    pourquoi en avez-vous besoin
    que veux-tu dire
    comment ça
    ça veut dire quoi
    je ne comprends pas
    explique
    expliquez-moi
    dis-m'en plus
    plus de détails
    c'est-à-dire
    donne un exemple
    ok mais pourquoi
    j'ai pas compris
  repeat: |
    répète stp
    c'était quoi la question
    pardon?
    comment?
    quoi?
    hein?
    répète
    répétez
    tu peux répéter?
    pouvez-vous répéter?
    vous pouvez répéter?
    qu'avez-vous dit?
    redis-le
    pardon ?
    comment ?
    hein
    quoi
    pouvez-vous répéter
  greeting: |
    bonjour
    Bonjour !
    salut
    slt
    bjr
    bonsoir
    coucou
    cc
    hello
    hey
    salut, ça va
    allô
    bonjour à tous
    rebonjour
    yo
    bien le bonjour
    bonjour madame
    bonjour, il y a quelqu'un
    enchanté
    salut le bot
  goodbye: |
    au revoir
    aurevoir
    à bientôt
    à plus
    a+
    à demain
    ciao
    bye
    adieu
    bonne nuit
    merci, au revoir
    ok à plus
    bonne journée
    bonne soirée
    je dois y aller
    à la prochaine
    je file
    prends soin de toi
    bon week-end
    c'est tout, au revoir
  other: |
    je veux réserver une table
    cherche un vol pour Dakar
    mets de la musique
    il me faut un taxi
    j'ai perdu ma carte
    quel temps fait-il à Lille
    raconte une blague
    mot de passe oublié
    je veux parler à un conseiller
    affiche mon solde
    Camille
    Karim Lefèvre
    Nantes
    42
    trois
    demain
    vendredi à 20h
    5 rue des Lilas
    je m'appelle Inès
    pour deux personnes
    mci
    je me sens super bien
    je vais bien
    je suis fatiguée
    il fait un temps parfait
    mdr
    ouest
    ouistiti
    Ouigo
    Louis
    novembre
    nom
    Norvège
    nord
    nonante
    hier
    un bon de réduction
    un accord de guitare
    le marché de Noël
    super U le plus proche
    un bien immobilier
    j'ai entendu un bruit
    mon chef a dit oui pour mes congés
    je n'ai pas de monnaie
    l'imprimante ne marche pas
    chambre non fumeur
    le
    et donc
    azerty
    c'est que je
    ...
    grand
    le rouge
    un café crème
    j'habite à Namur
    il pleut
    qui es-tu
    éteins la lumière
    mon colis est arrivé cassé
    résilie mon abonnement de sport
    un bon restaurant
    le plus-que-parfait
    mon passeport est valide
    c'est mon anniversaire
    aide
    tourne à droite
  courtesy: |
    merci
    merci beaucoup
    merci bien
    s'il vous plaît
    s'il te plaît
    svp
    stp
    pardon
    désolé
    monsieur
    madame
    🙂
    😊
    🙏
