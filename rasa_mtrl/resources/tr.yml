# Model-written examples and word lists for Turkish.
words:
  "yes": >-
    evet evt aynen tabii tabi elbette kesinlikle doğru 👍
  agreement: >-
    ok tamam olur peki kabul onaylıyorum
  "no": >-
    hayır hayir yok asla olmaz istemiyorum yanlış 👎
  negation: >-
    hayır hayir değil degil değilim değildir yok yoo yo asla hiç hiçbir sakın olmaz olmasın
    istemem istemiyorum etmiyorum onaylamıyorum katılmıyorum yapma etme kalsın olumsuz
  condition: >-
    ama fakat ancak lakin eğer şayet ise yalnız yalnızca sadece hariç dışında yerine şartıyla
    koşuluyla rağmen yoksa olursa varsa değilse önce
  number: >-
    sıfır iki üç dört beş altı yedi sekiz dokuz on onbir oniki onüç ondört onbeş onaltı onyedi
    onsekiz ondokuz yirmi otuz kırk elli altmış yetmiş seksen doksan yüz bin
  day: >-
    bugün yarın dün pazartesi salı çarşamba perşembe cuma cumartesi pazar haftasonu haftaya
  filler: >-
    şey ee eee ıı hmm yani işte ya lütfen teşekkürler teşekkür ederim sağol sağolun mersi
  preposition: >-
    için kadar itibaren önce sonra civarı de da te ta den dan ten tan ye ya
  frequent: >-
    bir ve bu da de için ile ne o ben sen biz siz mi mı mu mü çok daha ama gibi kadar var yok
    değil en her şu ki ya veya bana beni benim sonra önce nasıl şey olarak ise
  interrogative: >-
    ne nedir nerede nereden nasıl hangi kaç kim var
  # These are next to a personal name.
  title: >-
    bey hanım sayın
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  relative_date: >-
    öbür gün, yarından sonra, hafta sonu, bu akşam, bu gece
  deictic: >-
    bu, gelecek, önümüzdeki, geçen
  connector: >-
    günü
  clock_word: >-
    saat
  clock_fraction: >-
    buçuk, buçukta, çeyrek
  clock_link: >-
    kala, var
  minute_link: >-
    geçe, geçiyor
phrases:
  acknowledgement: >-
    teşekkürler, teşekkür, sağ ol, anladım
  conjunction: >-
    ve, veya, ayrıca
  rejection_after: >-
    değil, yerine, hariç, dışında, olmaz, olmasın, istemiyorum
  rejection_gap: >-
    günü, a, e, ya, ye, da, de, ta, te
examples:
  affirm: |
    evet onaylıyorum
    evet kabul
    tamam yapalım
    tabii olur
    çok doğru
    kesinlikle katılıyorum
    bence uygun
    olur tabii
    evet aynen
    hiçbir sorun yok
    onaylıyorum teşekkürler
    evet, ayırtın
    evet
    Evet.
    evet!
    evt
    eveet
    evet evet
    he
    hı hı
    tamam
    tamamdır
    tmm
    ok
    okey
    olur
    peki
    pekala
    tabii
    tabi
    tabii ki
    elbette
    kesinlikle
    kesinlikle evet
    aynen
    aynen öyle
    doğru
    dogru
    doğrudur
    evet doğru
    hepsi doğru
    bilgiler doğru
    öyle
    evet öyle
    haklısın
    tam olarak
    ta kendisi
    onay
    onaylıyorum
    onayliyorum
    onayladım
    onay veriyorum
    kabul
    kabul ediyorum
    katılıyorum
    razıyım
    izin veriyorum
    teyit ediyorum
    anlaştık
    uygun
    uygundur
    bana uyar
    evet lütfen
    evet teşekkürler
    tamam sağ ol, yap
    olur, teşekkür ederim
    lütfen yapın
    yap
    yap gitsin
    devam
    devam et
    devam edelim
    ayırt
    rezervasyonu yapın
    çekebilirsiniz
    çek
    gönder
    siparişi ver
    ödemeyi alın
    alıyorum
    hadi yapalım
    hallet
    sorun yok
    sıkıntı yok
    problem değil
    neden olmasın
    itirazım yok
    sakıncası yok
    değişikliğe gerek yok
    hata yok
    hiç şüphesiz
    bence mahzuru yok
    harika
    süper
    mükemmel
    çok iyi olur
    kulağa hoş geliyor
    iyi fikir
    memnuniyetle
    seve seve
    hay hay
    tam istediğim gibi
    evet istiyorum
    isterim
    evet eminim
    böyle iyi, onayla
    öyle yapalım
    benim için uygun
    tamam öyle olsun
    olur olur
    evet 👍
    varım
    tabi canım
    aynen devam
  negate: |
    hayır onaylamıyorum
    kabul değil
    tamam yapmayalım
    tabii ki olmaz
    çok yanlış
    kesinlikle katılmıyorum
    bence uygun değil
    istemiyom
    hiç doğru değil
    onaylamam
    evet, ayırtmayın
    hayır sağ ol
    hayır
    Hayır.
    hayir
    hyr
    hayır!
    yok
    yoo
    cık
    yok yok
    olmaz
    asla
    katiyen
    hayatta olmaz
    kesinlikle hayır
    kesinlikle olmaz
    tabii ki hayır
    elbette değil
    mümkün değil
    imkansız
    olumsuz
    hayır teşekkürler
    sağ ol istemem
    istemiyorum
    istemem
    gerek yok
    lazım değil
    kalsın
    almayayım
    teşekkürler, kalsın
    olmasın
    yanlış
    yanlis
    bu yanlış
    doğru değil
    dogru degil
    öyle değil
    hatalı
    bilgiler yanlış
    yanlış anladın
    alakası yok
    onaylamıyorum
    onaylamiyorum
    onaylama
    onay vermiyorum
    kabul etmiyorum
    kabul edemem
    katılmıyorum
    razı değilim
    izin vermiyorum
    reddediyorum
    uygun değil
    uygunsuz
    bana uymaz
    bana uymuyor
    tamam değil
    anlaşamadık
    itirazım var
    sorun var
    kötü fikir
    kulağa kötü geliyor
    yapma
    yapmayın
    sakın yapma
    çekme
    kartımdan çekmeyin
    gönderme
    ayırtma
    rezervasyon yapmayın
    almıyorum
    ödemeyeceğim
    yapmayalım
    yapmasak daha iyi
    fikrimi değiştirdim
    caydım
    evet demedim
    ben onay vermedim
    bunu istemedim
    ilgilenmiyorum
    çok pahalı
    maalesef hayır
    evet ya, istemiyorum
    tamam kalsın
    tamam gerek yok
    peki, unut onu
    harika, hepsi yanlış
    doğru, çok pahalı
    aynen, olmaz
    he he, oldu canım
    ok istemem
    tamam yapma
    yok ya
    yok artık
    hiç iyi değil
    beğenmedim
    bu değil
    hayır, adres yanlış
    bu sefer olmaz
    ben yokum
    bence hayır
    iyi olmaz
    ne münasebet
    hiç sanmıyorum
  hedge: |
    belki
    olabilir
    galiba
    sanırım
    herhalde
    muhtemelen
    büyük ihtimalle
    sanırım evet
    galiba doğru
    gibi gibi
    emin değilim
    bilmiyorum
    bilmem
    bilemedim
    kararsızım
    duruma bağlı
    fiyata göre
    kısmen
    kısmen doğru
    neredeyse
    aşağı yukarı
    sayılır
    tam değil
    hem evet hem hayır
    fark etmez
    eh işte
    bakarız
    kısmet
    inşallah
    olur gibi
    evet ama cuma olmasın
    ücretsizse tamam
    olur ama üç kişi yap
    evet, önce saati değiştir
    tarih hariç doğru
    iade varsa kabul
    indirim olursa evet
    tamam ama başka kartla
    evet fakat isim yanlış
    olur, yalnız biraz pahalı
    evet, yarına al
    tamam, yedi yerine sekiz olsun
    sadece ilkini onaylıyorum
    cam kenarıysa olur
    evet, bir kişi daha ekle
    ayırt ama kahvaltısız
    bugün gelecekse tamam
    kargo dahilse alırım
    iptal edebilmem şartıyla
    doğru ancak adres eski
    prensipte evet
    genel olarak doğru
    eşim de isterse olur
    evet, telefonu düzelt
    tamam ama bin lirayı geçmesin
    evet ama daha geç
    tamam, yarısını çek
    yağmur yağmazsa olur
    tutar dışında doğru
    kabul ama bir şartım var
    sorun yok, yeter ki erken olsun
    evet de saat uymuyor
    olur da biraz uzak
    eğer mümkünse evet, değilse hayır
    evet galiba
    hatırlamıyorum
    tamam, büyük boy olsun
    evet ama
    masraf yoksa onaylıyorum
    doğru olmalı
  wait: |
    bekle
    bekleyin
    bir dakika
    bi dk
    bir saniye
    bi sn
    dur bir dakika
    az bekle
    henüz değil
    şimdi değil
    sonra
    daha sonra
    düşüneyim
    biraz düşünmem lazım
    bir bakayım
    kontrol edeyim
    takvime bakmam gerek
    eşime sorayım
    acele etme
    şimdilik yapma
    tamam bir saniye
    evet bekle
    ok bi dakika
    peki, düşüneyim
    tamam bakıp döneceğim
    hazır değilim
    daha karar vermedim
    yarın söylerim
    kartımı arıyorum
    biraz zaman ver
    hemen dönüyorum
    beklemede kalsın
    önce teyit edeyim
    sonraya bırakalım
    dur bakayım
  question: |
    doğru mu
    bu doğru mu?
    öyle mi
    emin misin
    emin misiniz
    gerçekten mi
    cidden?
    tamam mı
    ok?
    olur mu
    evet mi
    uygun mu
    kesin mi
    onaylandı mı
    onayladın mı
    rezervasyon yapıldı mı
    para çekildi mi
    evet demeli miyim
    kabul edersem ne olur
    onaylamazsam ne olur
    neyi onaylıyorum
    onaylamam şart mı
    ben kabul ettim mi
    ne kadar
    kaç para
    toplam ne tutuyor
    ücretsiz mi
    komisyon var mı
    kdv dahil mi
    iptal edebilir miyim
    iade var mı
    sonra değiştirebilir miyim
    güvenli mi
    hangi karttan
    ne zaman çekilecek
    saat kaçta
    hangi gün
    nerede
    kimin adına
    kaç kişilik
    yarın, değil mi
    elli euro, doğru mu
    başka seçenek var mı
    şimdi mi ödeyeceğim
    ne kadar sürer
    sorun yok mu
    sorun olur mu
    sence iyi mi
    nasıl onaylarım
    fatura gelecek mi
    anlaştık mı
    her şey tamam mı
    oldu mu
    devam edeyim mi
    sahi mi
    evet mi hayır mı
    dogru mu bu
    son fiyat mı
    tamam dersem biter mi
    mail gelir mi
  stop: |
    dur
    durdur
    durun
    iptal
    iptal et
    iptal edin
    hepsini iptal et
    işlemi iptal et
    vazgeç
    vazgeçtim
    boş ver
    boşver
    unut gitsin
    bırak
    bırakalım
    yeter
    yeter artık
    kes
    bitir
    sonlandır
    çık
    çıkış
    çıkmak istiyorum
    devam etmek istemiyorum
    devam etme
    işlemi durdur
    burada bitirelim
    artık sorma
    tamam iptal
    stop
  follow_up: |
    neden
    niye
    niçin
    neden soruyorsun
    bu ne için gerekli
    ne demek
    ne demek istiyorsun
    nasıl yani
    açıkla
    açıklar mısın
    biraz daha anlat
    detay ver
    anlamadım
    anlayamadım
    mesela
    yani?
    neyi kastediyorsun
    daha açık söyle
    sebebi ne
  repeat: |
    tekrar söyler misin
    efendim?
    ne?
    pardon?
    nasıl?
    tekrar et
    tekrarla
    tekrar eder misin?
    tekrar eder misiniz?
    ne dedin?
    bir daha söyle
    ne
    ne dedin
  greeting: |
    merhaba
    merhabalar
    selam
    selamlar
    slm
    mrb
    günaydın
    tünaydın
    selamün aleyküm
    sa
    hey
    alo
    selam bot
    merhaba, kolay gelsin
    hayırlı sabahlar
    herkese merhaba
    kimse var mı
    tekrar merhaba
    naber
    merhaba nasılsın
  goodbye: |
    hoşça kal
    hoşçakalın
    güle güle
    görüşürüz
    görüşmek üzere
    bay bay
    bb
    iyi geceler
    kendine iyi bak
    allaha ısmarladık
    elveda
    yarın görüşürüz
    ben kaçtım
    gitmem lazım
    sağlıcakla kal
    iyi çalışmalar
    teşekkürler, görüşürüz
    tamam görüşürüz
    hadi bay
    allaha emanet
  other: |
    çok sağolun
    tşk
    hahaha
    anladım
    vay
    hmm
    harika hissediyorum
    iyiyim
    çok yorgunum
    acıktım
    bugün hava güzel
    canım sıkılıyor
    çok komiksin
    üzgünüm bugün
    başım ağrıyor
    keyfim yerinde
    uçak bileti almak istiyorum
    kargomu takip et
    müzik aç
    fıkra anlat
    yediye alarm kur
    şifremi unuttum
    temsilciye bağla
    siparişimi iptal et
    bakiyemi göster
    fatura lazım
    İstanbul
    Ankara'ya
    Mehmet Yılmaz
    adım Ayşe
    üç kişi
    yarın
    cuma akşamı
    50
    14:30
    ali@example.com
    kırmızı
    büyük boy
    ekonomi
    nakit
    şey
    bir de
    benim
    asdf
    evde
    evlilik
    hayır kurumu
    hayırlı işler
    tamirci
    okul
    okey takımı
    doğum günü
    doğruca eve gittim
    tabiat parkı
    yokuş
    kabul saatleri
    arkadaşım dün evet dedi
    onay maili gelmedi
    kabul butonu çalışmıyor
    internetim yok
    menüyü ver
    o hep hayır der
    bir kedim var
    öğrenciyim
    işteyim
    uygun fiyatlı otel arıyorum
  courtesy: |
    teşekkürler
    teşekkür ederim
    çok teşekkürler
    sağ ol
    sağ olun
    lütfen
    özür dilerim
    efendim
    🙂
    😊
    🙏
