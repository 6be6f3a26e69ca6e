# Model-written examples and word lists for Spanish.
words:
  "yes": >-
    sí si sii sip claro correcto exacto afirmativo supuesto 👍
  agreement: >-
    ok okey vale dale bueno acuerdo acepto confirmo adelante autorizo
  "no": >-
    no nop nunca jamás negativo rechazo incorrecto 👎
  negation: >-
    no ni nunca jamás jamas nada nadie ningún ningun ninguno ninguna tampoco sin nop nel
  condition: >-
    pero salvo excepto aunque menos solo sólo solamente únicamente siempre mientras cuando sino
    obstante embargo condición depende antes primero mejor
  number: >-
    dos tres cuatro cinco seis siete ocho nueve diez once doce trece catorce quince dieciséis
    dieciseis diecisiete dieciocho diecinueve veinte treinta cuarenta cincuenta sesenta setenta
    ochenta noventa cien ciento mil
  day: >-
    hoy mañana ayer anteayer lunes martes miércoles miercoles jueves viernes sábado sabado
    domingo finde
  filler: >-
    eh em mm mmm ah pues bueno este por favor porfa porfavor gracias
  preposition: >-
    a al de del desde para en hacia hasta por sobre
  frequent: >-
    de la que el en y a los se del las un por con una su para es al lo como más o me mi le te yo
    qué está este esta eso hay ya muy tu son cómo nos
  interrogative: >-
    qué cuál cuáles cuándo dónde cuánto cuánta cuántos cómo quién cual donde cuanto hay tiene tienen tienes
  # These are next to a personal name.
  title: >-
    señor señora señorita sr sra srta don doña dr dra
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    en, dentro de
  ordinal_suffix: >-
    º, ª, ro, do
  relative_date: >-
    pasado mañana, antes de ayer, esta noche, fin de semana
  deictic: >-
    este, esta, próximo, próxima, pasado, pasada, que viene, siguiente
  connector: >-
    de, del, el, la, por
  clock_word: >-
    en punto, h, hs
  clock_fraction: >-
    media, cuarto
  clock_link: >-
    menos, para
  minute_link: >-
    y
phrases:
  acknowledgement: >-
    gracias, entendido, ya veo
  conjunction: >-
    y, o, e, también
  rejection_before: >-
    excepto, salvo, menos el, en vez de, en vez del, en lugar de, en lugar del, no quiero, no puedo,
    pero no, y no, que no sea, ni, no es, no en, no a, no el
  rejection_after_date: >-
    no puedo, no me va bien, no me sirve
  rejection_gap: >-
    el, la, los, las, un, una, a, al, de, en, para
examples:
  affirm: |
    sí
    si
    Sí.
    sii
    sip
    SÍ!
    sí sí
    claro
    claro que sí
    por supuesto
    vale
    ok
    okey
    dale
    va
    sale
    órale, va
    de una
    ya po, dale
    listo
    correcto
    exacto
    así es
    eso es
    efectivamente
    es correcto
    todo correcto
    tal cual
    cierto
    afirmativo
    perfecto
    genial
    de acuerdo
    está bien
    muy bien
    estupendo
    bárbaro
    de lujo
    desde luego
    trato hecho
    sí, por favor
    si porfa
    sí, gracias
    vale, gracias
    perfecto, muchas gracias
    ok gracias
    sí señor
    con gusto
    pues sí
    venga, vale
    me parece bien
    me viene bien
    me sirve
    suena bien
    por mí bien
    me va perfecto
    me encanta la idea
    buena idea
    así está perfecto
    los datos están bien
    adelante
    hazlo
    procede
    resérvalo
    sí, cóbralo
    mándalo
    hágale
    vamos allá
    puede continuar
    sí, haz la reserva
    confirmo
    confirmado
    acepto
    estoy de acuerdo
    doy mi consentimiento
    lo autorizo
    aprobado
    conforme
    totalmente de acuerdo
    tienes mi permiso
    sin problema
    no hay problema
    por qué no
    cómo no
    no hay que cambiar nada
    no me importa, adelante
    sin duda
    ok no pasa nada, hazlo
    ningún inconveniente
    no tengo objeción
    sí quiero
    sí, eso mismo
    sí, estoy segura
    lo quiero
    me lo quedo
    ya dije que sí
    obvio
    simón
    👍
    justo lo que pedí
    sí, está todo bien
    dale, buenísimo
    claro, resérvamelo
    vale, me cuadra
    sí, es correcto, gracias
    me apunto
    definitivamente sí
    que sí
    bueno, dale
    lo revisé y está correcto
  negate: |
    no
    No.
    nop
    nooo
    NO!
    nel
    no no
    qué va
    para nada
    negativo
    no gracias
    no, muchas gracias
    mejor no
    prefiero que no
    paso
    ni hablar
    ni loco
    de ninguna manera
    nunca
    ni de broma
    claro que no
    por supuesto que no
    desde luego que no
    en absoluto
    definitivamente no
    obvio que no
    pues no
    que no
    lo siento, no
    creo que no
    incorrecto
    está mal
    no es correcto
    eso no es
    no es así
    falso
    te equivocas
    todo mal
    hay un error
    los datos están mal
    me parece mal
    no me parece bien
    no me viene bien
    no me sirve
    suena fatal
    me va fatal
    mala idea
    no me gusta
    no está bien
    no me cuadra
    no lo hagas
    no lo reserves
    no me cobres
    no lo mandes
    no procedas
    no confirmes nada
    no lo quiero
    no me interesa
    no hace falta
    por favor no
    no estoy de acuerdo
    estoy en desacuerdo
    no acepto
    no confirmo
    no lo autorizo
    me niego
    lo rechazo
    inaceptable
    no doy mi consentimiento
    no hay trato
    cambié de opinión
    nunca dije que sí
    yo no he aceptado eso
    dije que no
    me arrepentí
    pensándolo bien, no
    no es lo que pedí
    retiro lo dicho
    👎
    me opongo
    sí, bueno, no
    vale, olvida eso
    genial, está mal
    ya, demasiado caro
    ok no
    bueno, mejor no
    sí claro, ni lo sueñes
    perfecto, todo equivocado
    vale, no lo quiero
    dale, no, paso
    no, el martes
    fecha equivocada
    no, dije tres
    ese no
    muy caro
    a esa hora no puedo
    no, con la otra tarjeta
    ese no es mi nombre
    imposible
    eso sí que no
    sí me molesta
    eso es un problema
    no señor
    no, así no
    gracias pero no
    esta vez no
    no me conviene
    pésimo
    entendiste mal
    seguro que no
  hedge: |
    quizás
    tal vez
    a lo mejor
    puede ser
    supongo
    supongo que sí
    creo que sí
    probablemente
    no sé
    no estoy seguro
    depende
    casi
    más o menos
    en parte
    sí y no
    ni idea
    capaz que sí
    en principio sí
    tengo dudas
    mmm
    sí pero el viernes no
    vale si es gratis
    bien, pero que sean tres
    sí, cambia la hora primero
    correcto excepto la fecha
    sí pero
    ok pero más barato
    solo si puedo cancelar
    sí, siempre que haya sitio
    claro, a menos que llueva
    sí, pero con otra tarjeta
    dale, pero a las ocho
    todo bien menos el nombre
    perfecto, salvo la dirección
    sí, aunque prefiero la tarde
    vale, mejor el sábado
    sí, que sean cuatro
    ok, sin el seguro
    sí, solo el primero
    de acuerdo, con una condición
    si es barato
    si hay terraza sí
    si mi mujer quiere
    sí al vuelo, no al hotel
    resérvalo pero no cobres aún
    sí, cuando me paguen
    acepto con tal de que llegue hoy
    el día sí, la hora no
    vale, y añade otro
    sí, hasta 30 euros
    sí, creo
    vale, supongo
    casi correcto
    no me decido
    ya veremos
    si tú lo dices
    me da igual
    diría que sí
    debería estar bien
    quizá no
    sin problema si es rápido
    me sirve, pero más temprano
    sí, con un pequeño cambio
    ok, pero solo la mitad
    lo haría si costara menos
    está bien mientras no haya comisión
    sí, corrige antes el apellido
    bueno, según el precio
    no lo tengo claro
    seguramente
  wait: |
    espera
    espere
    un momento
    un segundo
    un momentito
    dame un minuto
    aguanta
    pérame
    todavía no
    aún no
    luego
    más tarde
    ahora no
    déjame pensarlo
    déjame ver
    voy a revisar
    tengo que consultarlo
    ya te aviso
    lo confirmo después
    necesito más tiempo
    ok un segundo
    sí, espera
    vale, deja que mire
    dale, bancame un toque
    claro, un momento
    no, espera
    no tan rápido
    ya vuelvo
    estoy buscando la tarjeta
    me lo pienso
    mañana te digo
    no lo hagas todavía
    pregúntame luego
    sigo leyendo
    bien, déjame comprobarlo
  question: |
    ¿es correcto?
    eso es correcto?
    está bien así?
    estás seguro
    ¿seguro?
    ¿en serio?
    de verdad?
    ok?
    ¿vale?
    ¿sí?
    ¿está confirmado?
    ya quedó confirmado?
    lo has reservado
    ya me cobraron?
    se hizo el pago?
    ¿de acuerdo?
    ¿correcto?
    todo bien?
    ¿verdad?
    ¿no?
    debo decir que sí
    qué pasa si acepto
    y si digo que no
    tengo que confirmar?
    cómo confirmo
    qué estoy aceptando
    puedo decir que no
    acaso dije que sí
    basta con un ok?
    me lo puedes confirmar
    cuánto cuesta
    cuanto es
    cuál es el total
    hay comisión
    incluye iva
    es gratis
    con qué tarjeta
    es el precio final
    cuándo me cobran
    es por persona
    puedo cancelar después
    se puede cambiar luego
    a qué hora era
    qué día es
    dónde queda
    cuánto tarda
    hay algo más barato
    es seguro pagar aquí
    a nombre de quién
    tienes bien la fecha
    vale, y cuánto sale
    sí, pero cuándo llega?
    perfecto, incluye desayuno?
    no era el viernes?
    ¿50 euros?
    te parece bien
    crees que es buena idea
    seguro que está bien
    eso funcionará
    estás de acuerdo
  stop: |
    para
    para ya
    detente
    alto
    basta
    stop
    cancela
    cancelar
    cancélalo
    cancela todo
    olvídalo
    déjalo
    dejalo estar
    da igual, déjalo
    abortar
    salir
    terminar
    anular
    ya fue, dejá
    suficiente
    no quiero continuar
    no quiero seguir
    quiero parar
    lo dejamos aquí
    me rindo
    déjame en paz
    vale, cancela
    no, cancela eso
    deja de preguntar
    detén el proceso
  follow_up: |
    por qué
    ¿por qué?
    xq
    para qué
    por qué lo preguntas
    para qué lo necesitas
    qué quieres decir
    a qué te refieres
    qué significa eso
    no entiendo
    explícame
    explícalo mejor
    cuéntame más
    más detalles
    cómo así
    dame un ejemplo
    vale, pero por qué
    no te he entendido
  repeat: |
    repite por favor
    cuál era la pregunta
    ¿perdón?
    ¿cómo?
    ¿qué?
    ¿mande?
    ¿cómo dices?
    ¿qué has dicho?
    ¿qué dijiste?
    repite
    repítelo
    repita
    ¿puedes repetir?
    ¿puedes repetirlo?
    ¿me lo repites?
    dilo otra vez
    mande
    qué
    puedes repetirlo
  greeting: |
    hola
    holaa
    ¡Hola!
    buenas
    buenos días
    buenas tardes
    buen día
    hola, buenas noches
    hey
    qué tal
    qué onda
    hola, cómo estás
    saludos
    holi
    quiubo
    muy buenas
    hola de nuevo
    hola, hay alguien
    ola k tal
    hola bot
  goodbye: |
    adiós
    adios
    chao
    chau
    hasta luego
    hasta pronto
    hasta mañana
    nos vemos
    bye
    cuídate
    gracias, adiós
    vale, hasta luego
    que tengas buen día
    me voy
    me tengo que ir
    hasta la próxima
    hablamos
    un abrazo
    que descanses
    eso es todo, chao
  other: |
    quiero reservar una mesa
    busca vuelos a Lima
    pon música
    necesito un taxi
    perdí mi tarjeta
    qué tiempo hace en Bilbao
    cuéntame un chiste
    olvidé mi contraseña
    quiero hablar con un agente
    muéstrame mi saldo
    Lucía
    Javier Ortega
    Monterrey
    42
    tres
    mañana
    el viernes a las ocho
    calle Mayor 5
    me llamo Inés
    para dos personas
    me siento genial
    estoy bien
    estoy cansada
    hace un día perfecto
    jajaja
    silla
    siete
    sidra
    Sicilia
    noviembre
    noche
    Noruega
    norte
    Valencia
    ayer
    un vale de descuento
    seguro de coche
    azul claro
    tengo saldo en Claro
    horario del tren de buenos aires
    el acuerdo llegó por correo
    mi jefe dijo que sí a mis vacaciones
    no tengo efectivo
    la impresora no funciona
    habitación de no fumadores
    el
    y entonces
    asdf
    es que yo
    ...
    grande
    el rojo
    café con leche
    vivo en Quito
    está lloviendo
    quién eres
    apaga la luz
    mi pedido llegó roto
    cancela mi suscripción al gimnasio
    un buen restaurante
    pretérito perfecto
    el tren sale de Atocha
    hoy es mi cumpleaños
    ayuda
    gira a la derecha
  courtesy: |
    gracias
    muchas gracias
    mil gracias
    por favor
    porfa
    perdón
    lo siento
    señor
    señora
    muy amable
    🙂
    😊
    🙏
