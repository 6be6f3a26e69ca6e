# Model-written examples and word lists for Portuguese.
words:
  "yes": >-
    sim claro correto exato isso certeza positivo 👍
  agreement: >-
    ok tá certo beleza pode aceito concordo confirmo autorizo
  "no": >-
    não nao nunca jamais negativo discordo recuso errado 👎
  negation: >-
    não nao n ñ nem nunca jamais nada ninguém ninguem nenhum nenhuma tampouco sem
  condition: >-
    mas se caso exceto excepto salvo menos embora porém porem contudo entretanto só so apenas
    somente desde contanto quando invés condição depende antes primeiro
  number: >-
    dois duas três tres quatro cinco seis sete oito nove dez onze doze treze catorze quatorze
    quinze dezesseis dezasseis dezessete dezassete dezoito dezenove dezanove vinte trinta
    quarenta cinquenta sessenta setenta oitenta noventa cem cento mil
  day: >-
    hoje hj amanhã amanha ontem anteontem segunda terça terca quarta quinta sexta sábado sabado
    domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira
  filler: >-
    hum hmm ah eh ahn bem bom então entao tipo olha por favor pf pfv obrigado obrigada obg valeu
  preposition: >-
    para pra pro de do da em no na a ao à às até desde
  frequent: >-
    de a o que e do da em um para é com uma os no na por mais as dos como ao eu me meu minha
    você isso está ou tem foi pra esse essa qual já muito seu das
  interrogative: >-
    qual quais onde quanto quanta quantos como quem tem têm há
  # These are next to a personal name.
  title: >-
    senhor senhora sr sra dona dr dra
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    em, daqui a
  ordinal_suffix: >-
    º, ª
  relative_date: >-
    depois de amanhã, fim de semana
  deictic: >-
    este, esta, neste, nesta, próximo, próxima, passado, passada, que vem
  connector: >-
    de, do, da, dia, à, pela
  clock_word: >-
    em ponto, h, hs
  clock_fraction: >-
    meia, quarto
  clock_link: >-
    para, para as, menos
  minute_link: >-
    e
phrases:
  acknowledgement: >-
    obrigado, obrigada, valeu, entendi, entendido
  conjunction: >-
    e, ou, também
  rejection_before: >-
    exceto, excepto, em vez de, ao invés de, no lugar de, não quero, não posso, mas não, e não, nem,
    não é, não em, não na, não no
  rejection_after_date: >-
    não dá, não posso, não serve
  rejection_gap: >-
    o, a, os, as, um, uma, de, em, na, no, para
examples:
  affirm: |
    sim
    Sim.
    simm
    s
    ss
    SIM!
    sim sim
    claro
    claro que sim
    com certeza
    ok
    okay
    tá
    tá bom
    ta bem
    beleza
    blz
    fechado
    combinado
    aham
    correto
    exato
    isso
    isso mesmo
    é isso aí
    exatamente
    certo
    está certo
    tudo certo
    certinho
    perfeito
    ótimo
    show
    de acordo
    está bem
    muito bem
    maravilha
    fixe
    positivo
    demorou
    sim, por favor
    sim pfv
    sim, obrigado
    ok obrigada
    perfeito, valeu
    sim, se faz favor
    sim senhor
    com prazer
    pode ser
    pode sim
    por mim tudo bem
    parece-me bem
    serve pra mim
    funciona pra mim
    parece ótimo
    dá-me jeito
    boa ideia
    assim está perfeito
    os dados estão corretos
    gostei, pode fazer
    pode
    vai em frente
    manda ver
    pode reservar
    pode cobrar
    força
    bora
    avance
    prossiga
    sim, faça a reserva
    confirmo
    confirmado
    aceito
    concordo
    dou o meu consentimento
    autorizo
    aprovado
    pode confirmar
    concordo plenamente
    tem a minha permissão
    sem problema
    não tem problema
    por que não
    não há problema nenhum
    não precisa mudar nada
    não me importo, pode fazer
    sem dúvida
    ok, sem stress
    nada contra
    não tenho objeções
    quero
    quero sim
    sim, tenho certeza
    vou querer
    fico com ele
    já disse que sim
    óbvio
    lógico
    👍
    foi o que eu pedi
    sim, está tudo bem
    beleza, pode mandar
    claro, reserva aí
    tá ótimo
    sim, correto, obrigada
    topo
    uhum
    é sim
    tô dentro
    conferi e está certo
  negate: |
    não
    nao
    Não.
    n
    nãooo
    NÃO!
    não não
    nem
    negativo
    nada disso
    não, obrigado
    nao obg
    melhor não
    prefiro que não
    dispenso
    nem pensar
    de jeito nenhum
    de modo algum
    nunca
    nem a pau
    claro que não
    com certeza não
    óbvio que não
    definitivamente não
    lógico que não
    jamais
    desculpe, não
    acho que não
    infelizmente não
    pior que não
    incorreto
    errado
    está errado
    não está certo
    não é isso
    falso
    você se enganou
    tudo errado
    tem um erro
    os dados estão errados
    parece-me mal
    não me parece bem
    não serve
    não funciona pra mim
    parece péssimo
    não me dá jeito
    má ideia
    não gostei
    não tá bom
    não pode ser
    não faça isso
    não reserve
    não cobre nada
    não manda
    não avance
    não confirma
    não quero
    não tenho interesse
    não precisa
    por favor não
    discordo
    não concordo
    não aceito
    não confirmo
    não autorizo
    recuso
    rejeitado
    inaceitável
    não dou consentimento
    nada feito
    mudei de ideia
    nunca disse que sim
    eu não aceitei isso
    já disse que não
    me arrependi
    pensando bem, não
    não foi o que pedi
    retiro o que disse
    👎
    sou contra
    é, não
    ok, esquece isso
    ótimo, está errado
    certo, caro demais
    ok não
    tá, melhor não
    sim sim, nem sonhando
    perfeito, errou tudo
    beleza, não quero
    pois, não dá
    não, na terça
    data errada
    não, eu disse três
    esse não
    muito caro
    nesse horário não posso
    não, no outro cartão
    esse não é meu nome
    impossível
    quero não
    pode não
    isso é um problema
    não senhor
    assim não
    obrigado, mas não
    desta vez não
    não rola
    tô fora
    entendeu errado
    eu me importo sim, não faça
  hedge: |
    talvez
    se calhar
    quem sabe
    pode ser que sim
    suponho que sim
    acho que sim
    provavelmente
    não sei
    não tenho certeza
    sei lá
    depende
    quase
    mais ou menos
    em parte
    sim e não
    não faço ideia
    é capaz
    em princípio sim
    estou na dúvida
    hmm
    sim, mas sexta não
    ok se for grátis
    tá, mas que sejam três
    sim, muda o horário primeiro
    correto exceto a data
    sim mas
    ok mas mais barato
    só se der pra cancelar
    sim, desde que tenha vaga
    claro, a não ser que chova
    sim, mas no outro cartão
    pode, mas às oito
    tudo certo menos o nome
    perfeito, tirando a morada
    sim, embora prefira à tarde
    beleza, só que no sábado
    sim, muda pra quatro
    ok, sem o seguro
    sim, só o primeiro
    de acordo, com uma condição
    se for barato
    se tiver esplanada sim
    se a minha mulher quiser
    sim pro voo, não pro hotel
    reserva mas não cobra ainda
    sim, quando eu receber
    aceito contanto que chegue hoje
    o dia sim, a hora não
    ok, e põe mais um
    sim, até 30 reais
    sim, eu acho
    ok, talvez
    quase certo
    não consigo decidir
    logo se vê
    se você diz
    tanto faz
    diria que sim
    deve estar certo
    talvez não
    sem problema se for rápido
    serve, mas mais cedo
    sim, com uma pequena alteração
    ok, mas só metade
    faria se custasse menos
    pode ser, caso não tenha taxa
    sim, corrige antes o sobrenome
    bom, depende do preço
    estou indecisa
    possivelmente
  wait: |
    espera
    espere
    um momento
    um segundo
    só um minutinho
    peraí
    pera
    calma
    ainda não
    aguarde
    depois
    mais tarde
    agora não
    deixa eu pensar
    deixa-me ver
    vou verificar
    preciso perguntar ao meu marido
    já te aviso
    confirmo depois
    preciso de mais tempo
    ok um segundo
    sim, espera
    tá, deixa eu olhar
    beleza, só um instante
    claro, um momento
    não, pera
    mais devagar
    já volto
    estou procurando o cartão
    vou pensar
    amanhã eu digo
    não faça ainda
    me pergunta depois
    ainda estou a ler
    certo, vou conferir
  question: |
    está correto?
    isso está certo?
    tá bom assim?
    você tem certeza
    certeza?
    sério?
    a sério?
    ok?
    certo?
    sim?
    está confirmado?
    já foi confirmado
    você já reservou
    já me cobraram?
    o pagamento passou?
    combinado?
    correto?
    tudo certo?
    é mesmo?
    não?
    devo dizer sim
    o que acontece se eu aceitar
    e se eu disser não
    tenho que confirmar?
    como confirmo
    o que estou aceitando
    posso recusar
    eu disse que sim?
    basta um ok?
    pode me confirmar o horário
    quanto custa
    quanto é
    qual o total
    tem taxa
    inclui iva
    é grátis
    em qual cartão
    esse é o preço final
    quando vão cobrar
    é por pessoa
    posso cancelar depois
    dá pra mudar depois
    que horas era
    que dia é
    onde fica
    quanto tempo demora
    tem algo mais barato
    é seguro
    em nome de quem
    será que a data está certa
    ok, e quanto fica
    sim, mas quando chega?
    perfeito, inclui café da manhã?
    não era sexta?
    50 euros?
    pode ser?
    acha que é boa ideia
    será que está tudo bem
    isso vai funcionar
    você concorda
  stop: |
    pare
    para com isso
    parar
    chega
    basta
    stop
    cancela
    cancelar
    cancele isso
    cancela tudo
    esquece
    deixa pra lá
    deixa estar
    deixa quieto
    abortar
    sair
    encerrar
    anular
    esqueça tudo
    já chega
    não quero continuar
    não quero mais seguir com isso
    quero parar
    vamos parar por aqui
    desisto
    me deixa em paz
    ok, cancela
    não, cancela
    pare de perguntar
    interrompa o processo
  follow_up: |
    por quê
    porquê?
    pq
    pra quê
    por que pergunta
    por que precisa disso
    o que quer dizer
    como assim
    o que significa isso
    não entendi
    explica
    explique melhor
    me conta mais
    mais detalhes
    não percebi
    dá um exemplo
    tá, mas por quê
  repeat: |
    repete por favor
    qual era a pergunta
    diga outra vez
    como?
    o quê?
    hein?
    desculpe?
    perdão?
    repete
    repita
    pode repetir?
    podes repetir?
    o que você disse?
    fala de novo
    diga de novo
    hein
    o quê
    pode repetir
  greeting: |
    olá
    ola
    oi
    oii
    Oi!
    bom dia
    boa tarde
    olá, boa noite
    e aí
    opa
    oi, tudo bem
    salve
    boas
    viva
    alô
    eae
    oi de novo
    olá, tem alguém aí
    como vai
    oi bot
  goodbye: |
    tchau
    xau
    adeus
    até logo
    até breve
    até amanhã
    até mais
    falou
    flw
    se cuida
    obrigado, tchau
    ok, até logo
    tenha um bom dia
    fui
    tenho que ir
    até a próxima
    abraço
    bom descanso
    fica bem
    é só isso, tchau
  other: |
    quero reservar uma mesa
    procura voos para Recife
    toca uma música
    preciso de um táxi
    perdi meu cartão
    como está o tempo no Porto
    conta uma piada
    esqueci a senha
    quero falar com um atendente
    mostra o meu saldo
    Beatriz
    João Carvalho
    Coimbra
    42
    três
    amanhã
    sexta às oito
    rua das Flores 5
    meu nome é Inês
    para duas pessoas
    obg
    me sinto ótimo
    estou bem
    tô cansada
    está um dia perfeito
    kkkk
    simples
    cartão sim bloqueado
    simulação
    Simone
    novembro
    noite
    Noruega
    natal
    certidão
    ontem
    salão de beleza
    ingresso para o show
    azul claro
    recarga da Claro
    horário do bom dia brasil
    o acordo chegou pelo correio
    meu chefe disse sim às férias
    não tenho dinheiro vivo
    a impressora não funciona
    quarto para não fumantes
    o
    e então
    asdf
    é que eu
    ...
    grande
    o vermelho
    no centro
    moro em Luanda
    está chovendo
    quem é você
    apaga a luz
    meu pedido veio quebrado
    cancela a minha assinatura da academia
    um bom restaurante
    pretérito perfeito
    o mercado está fechado
    hoje é meu aniversário
    ajuda
    vire à direita
  courtesy: |
    obrigado
    obrigada
    muito obrigado
    muito obrigada
    valeu
    por favor
    se faz favor
    desculpa
    senhor
    senhora
    🙂
    😊
    🙏
