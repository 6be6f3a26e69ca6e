# Model-written examples and word lists for Indonesian.
words:
  "yes": >-
    ya iya yap yup benar betul bener tentu yes 👍
  agreement: >-
    ok oke baik sip siap boleh setuju lanjut
  "no": >-
    tidak nggak enggak gak bukan jangan salah 👎
  negation: >-
    tidak tak bukan jangan belum tanpa tiada nggak ngga enggak engga gak ga gk nggk ndak kagak
    tdk bkn jgn blm ogah gausah gamau gajadi gabisa
  condition: >-
    tapi tetapi tp namun kalau kalo klo kl jika jikalau bila apabila asal asalkan kecuali selain
    hanya cuma cuman meski meskipun walau walaupun syarat selama seandainya ganti
  number: >-
    nol satu dua tiga empat lima enam tujuh delapan sembilan sepuluh sebelas belas puluh seratus
    ratus seribu ribu juta
  day: >-
    besok lusa kemarin senin selasa rabu kamis jumat sabtu minggu ahad bsk
  filler: >-
    eh em hmm anu nah sih deh dong kok nih aja saja tolong mohon terima kasih makasih kak mas
    mbak pak bu
  preposition: >-
    di ke dari pada untuk sampai hingga sejak menuju buat
  frequent: >-
    yang dan di ke dari ini itu saya aku kamu anda untuk dengan tidak ada akan sudah bisa mau
    apa pada juga atau adalah dalam kami kita dia mereka saja ya lagi karena jadi kalau tapi
    belum sama oleh nya
  interrogative: >-
    apa berapa kapan mana dimana bagaimana gimana siapa ada
  # These are next to a personal name.
  title: >-
    bapak ibu pak bu tuan nyonya
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  future_prefix: >-
    dalam
  relative_date: >-
    hari ini, malam ini, akhir pekan
  deictic: >-
    ini, depan, lalu
  connector: >-
    tanggal, hari
  clock_word: >-
    jam, pukul
  clock_fraction: >-
    setengah, seperempat
  clock_link: >-
    kurang
  minute_link: >-
    lewat
phrases:
  acknowledgement: >-
    terima kasih, makasih, mengerti, paham
  conjunction: >-
    dan, atau
  rejection_before: >-
    bukan, kecuali, selain, jangan, alih-alih, daripada, tidak mau
  rejection_after_date: >-
    tidak bisa, nggak bisa, gak bisa
  rejection_gap: >-
    di, ke, dari, hari, untuk, yang
examples:
  affirm: |
    ya setuju
    iya boleh
    oke lanjut
    ya, sudah sesuai
    benar semua
    sangat setuju
    iya, silakan
    oke pesan aja
    ya mau
    tentu boleh
    tidak ada perubahan, lanjutkan
    sip, udah pas
    ya
    Ya.
    iya
    iya!
    iyaa
    y
    yap
    yup
    yoi
    iya dong
    oke
    ok
    okey
    oke deh
    okelah
    oke sip
    sip
    siap
    baik
    baiklah
    boleh
    boleh banget
    bisa
    mau
    mau dong
    iya mau
    tentu
    tentu saja
    pasti
    jelas
    benar
    betul
    bener
    betul sekali
    iya benar
    sudah benar
    udah bener
    semuanya benar
    tepat sekali
    persis
    setuju
    saya setuju
    setuju banget
    sepakat
    deal
    saya konfirmasi
    konfirmasi
    saya terima
    saya izinkan
    acc
    lanjut
    lanjutkan
    silakan
    silakan diproses
    proses aja
    gas
    gaskeun
    ayo
    yuk
    lakukan
    pesan saja
    tolong pesankan
    iya pesan sekarang
    bayar sekarang
    potong aja saldonya
    kirim aja
    jadi
    iya jadi
    saya ambil
    bungkus
    tidak masalah
    gak masalah
    nggak ada masalah
    kenapa tidak
    kenapa nggak
    tidak keberatan
    tidak perlu diubah
    nggak ada yang salah
    gapapa, lanjut aja
    tidak salah lagi
    cocok
    cocok buat saya
    sudah sesuai
    pas
    mantap
    sempurna
    kedengarannya bagus
    ide bagus
    dengan senang hati
    itu yang saya mau
    ya, terima kasih
    iya makasih
    oke, tolong ya
    iya kak
    baik, silakan
    ya saya yakin
    iya betul kak
    oke 👍
    yes
    ho oh
    datanya sudah benar
    saya bersedia
  negate: |
    tidak, saya tidak mau
    nggak boleh
    oke jangan dipesan
    tidak sesuai
    sangat tidak setuju
    kurang setuju
    salah kak
    ga mau
    tidak jadi
    tentu saja tidak
    gak cocok
    bukan yang ini
    tidak
    Tidak.
    nggak
    enggak
    gak
    ga
    gk
    tdk
    ndak
    kagak
    bukan
    bukan itu
    bukan begitu
    jangan
    ogah
    no
    nggak deh
    nggak ah
    tidak, terima kasih
    makasih, nggak usah
    tidak usah
    gak usah
    gausah
    tidak perlu
    tidak mau
    gamau
    tidak bisa
    tidak boleh
    nggak jadi
    gajadi
    tentu tidak
    jelas nggak
    pasti tidak
    sama sekali tidak
    tidak akan
    mana mau
    enak aja
    amit-amit
    maaf, tidak
    sayangnya tidak
    salah
    itu salah
    salah semua
    tidak benar
    nggak bener
    kurang tepat
    keliru
    datanya salah
    kamu salah paham
    belum benar
    tidak setuju
    saya tidak setuju
    gak setuju
    tidak sepakat
    saya tolak
    saya menolak
    saya keberatan
    tidak saya izinkan
    saya tidak konfirmasi
    saya tidak bersedia
    jangan dipesan
    jangan diproses
    jangan potong saldo
    jangan kirim
    jangan lakukan
    jgn dibayar
    saya tidak mau bayar
    mending jangan
    sebaiknya tidak
    lain kali saja
    tidak cocok
    gak sesuai
    nggak oke
    kedengarannya buruk
    ide buruk
    saya berubah pikiran
    saya tidak bilang iya
    saya nggak pernah setuju
    kemahalan
    tidak tertarik
    ya nggak lah
    ya jangan
    iya gak usah
    oke nggak jadi
    oke lupakan yang itu
    bagus, salah semua
    betul, terlalu mahal
    baik, tidak perlu
    ya udah gak usah
    iya, itu salah
    bukan, alamatnya salah
    nggak suka
    jamnya tidak bisa
    skip
    tidak tidak
    ga kak
    gak minat
    saya tidak minta itu
    jangan dong
    tidak!
    boleh nggak usah aja
    bener apanya
  hedge: |
    mungkin
    mungkin iya
    barangkali
    kayaknya
    kayaknya iya
    sepertinya begitu
    bisa jadi
    kemungkinan besar
    harusnya sih
    kira-kira begitu
    tidak yakin
    kurang yakin
    belum tentu
    nggak tahu
    gatau
    entahlah
    masih ragu
    bingung
    tergantung
    tergantung harganya
    hampir benar
    sebagian benar
    kurang lebih
    lumayan
    terserah
    antara iya dan tidak
    insya allah
    lihat nanti
    iya kali
    lupa saya
    ya tapi jangan jumat
    oke kalau gratis
    boleh, tapi jadi tiga orang
    ya, ganti jamnya dulu
    benar kecuali tanggalnya
    setuju asal bisa refund
    mau kalo ada diskon
    oke tapi pakai kartu lain
    iya tapi namanya salah
    boleh sih, cuma agak mahal
    iya, pindah ke besok
    oke, jam delapan bukan jam tujuh
    konfirmasi yang pertama saja
    pesan jika dekat jendela
    ya, tambah satu orang
    pesan tapi tanpa sarapan
    kalau sampai hari ini boleh
    hanya jika gratis ongkir
    setuju dengan satu syarat
    betul, namun alamatnya lama
    pada dasarnya setuju
    oke kalau istri setuju
    ya, perbaiki nomor teleponnya
    boleh asal di bawah sejuta
    iya tp agak siang
    oke, setengahnya aja
    jadi kalau tidak hujan
    semua benar selain jumlahnya
    ya tapi
    sip, ukurannya ganti yang besar
    gak masalah asalkan bisa batal
    tentu, selama harganya sama
    iya mungkin
    ok klo murah
    lanjut, cuma alamatnya diganti
    bener sih tapi
    rasanya benar
    ya walaupun masih ragu
    mau tapi yang biru
    oke apabila stok ada
  wait: |
    tunggu
    tunggu dulu
    tunggu sebentar
    sebentar
    bentar
    bentar ya
    ntar
    nanti
    nanti dulu
    nanti saja
    belum
    jangan dulu
    jangan sekarang
    tahan dulu
    saya pikir dulu
    pikir-pikir dulu
    saya cek dulu
    lihat jadwal dulu
    tanya suami dulu
    satu menit
    oke sebentar
    ya tunggu
    iya bentar
    baik, saya cek dulu ya
    sip, tunggu ya
    jangan buru-buru
    saya belum siap
    besok saya kabari
    lagi cari kartu
    beri saya waktu
    belum memutuskan
    tunda dulu
    sabar
    wait
    saya pastikan dulu
  question: |
    apakah benar
    benar?
    bener nih?
    betul kah
    yakin?
    kamu yakin
    serius?
    masa sih
    oke?
    iya kah
    beneran?
    sudah benar belum
    apa sudah dikonfirmasi
    sudah dipesan belum
    saldo sudah dipotong?
    haruskah saya bilang ya
    apa yang terjadi kalau saya setuju
    kalau menolak gimana
    saya konfirmasi apa
    wajib setuju?
    berapa
    berapa harganya
    totalnya berapa
    apakah gratis
    ada biaya tambahan nggak
    sudah termasuk pajak?
    bisa dibatalkan tidak
    bisa refund gak
    nanti bisa diubah?
    aman nggak
    pakai kartu mana
    kapan dipotong
    jam berapa
    tanggal berapa
    di mana
    atas nama siapa
    besok kan
    lima puluh euro, betul?
    ada pilihan lain?
    bayar sekarang?
    berapa lama
    ada masalah nggak
    gimana cara konfirmasi
    dapat struk nggak
    boleh nggak
    bisa gak
    ya atau tidak
    jadi nggak
    udah oke belum
    cocok nggak ya
    emang saya setuju
    ini harga final?
    untuk berapa orang
    benar begitu?
    apa itu pasti
    bener ga
    deal?
    menurutmu bagus nggak
    sudah sesuai kah
    siapa yang menyetujui
  stop: |
    berhenti
    stop
    setop
    hentikan
    batal
    batalkan
    batalin
    batal aja
    batalkan semua
    cancel
    batalkan prosesnya
    keluar
    akhiri
    sudahi saja
    cukup
    sudah cukup
    udahan
    lupakan
    lupain aja
    sudahlah
    saya tidak mau lanjut
    gak usah dilanjut
    jangan diteruskan
    berhenti di sini
    jangan tanya lagi
    oke batal
    tolong hentikan
    saya mau keluar
    abaikan saja
    saya menyerah
  follow_up: |
    kenapa
    mengapa
    kok gitu
    kenapa tanya itu
    buat apa
    maksudnya
    apa maksudmu
    artinya apa
    jelaskan
    tolong jelaskan
    ceritakan lebih lanjut
    lebih detail dong
    maaf, gimana?
    saya tidak mengerti
    gak paham
    contohnya
    kenapa perlu itu
    alasannya apa
    bilang apa tadi
    gimana gimana
    knp
  repeat: |
    coba ulangi lagi
    apa?
    hah?
    maaf?
    ulangi
    tolong ulangi
    bisa diulang?
    sekali lagi
    apa tadi?
    bilang apa?
    apa
    hah
  greeting: |
    halo
    hai
    hi
    hei
    halo kak
    selamat pagi
    selamat siang
    selamat sore
    selamat malam
    pagi
    assalamualaikum
    permisi
    halo min
    apa kabar
    hallo
    ada orang
    hai bot
    siang kak
    salam kenal
    halo lagi
  goodbye: |
    dadah
    dah
    bye
    sampai jumpa
    sampai nanti
    sampai besok
    selamat tinggal
    sampai ketemu lagi
    selamat tidur
    pamit dulu
    saya pergi dulu
    duluan ya
    cabut dulu
    hati-hati
    jaga diri
    makasih, dadah
    oke bye
    wassalam
    semoga harimu menyenangkan
    met bobo
  other: |
    makasih banyak
    thx
    trims
    wkwkwk
    oh gitu
    wah
    hmm
    saya senang sekali
    saya baik-baik saja
    capek banget
    lapar
    cuacanya bagus hari ini
    bosan
    kamu lucu
    lagi sedih
    sakit kepala
    perasaanku mantap
    saya mau beli tiket
    lacak paket saya
    putar musik
    ceritakan lelucon
    pasang alarm jam tujuh
    lupa kata sandi
    hubungkan ke cs
    batalkan pesanan saya
    cek saldo
    minta faktur
    Jakarta
    ke Surabaya
    Budi Santoso
    nama saya Sari
    tiga orang
    besok
    jumat malam
    50
    jam 2 siang
    budi@example.com
    merah
    ukuran besar
    ekonomi
    tunai
    yang itu
    terus
    punya saya
    asdf
    yayasan
    Yanti
    Oktober
    karaoke
    tabung gas
    bisa ular
    sop buntut
    gado-gado
    orang baik
    makanan siap saji
    salah satu teman saya
    jangkrik
    teman saya kemarin bilang iya
    email konfirmasi belum masuk
    tombol setuju tidak berfungsi
    tidak ada internet
    lihat menu
    dia selalu bilang tidak
    saya punya kucing
    saya mahasiswa
    lagi di kantor
    keretanya tepat waktu
  courtesy: |
    terima kasih
    terima kasih banyak
    makasih
    tolong
    maaf
    🙂
    😊
    🙏
