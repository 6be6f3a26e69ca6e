# Model-written examples and word lists for Hindi.
words:
  "yes": >-
    हाँ हां हा हांजी बिल्कुल बिलकुल ज़रूर जरूर सही haan han haa ha hanji bilkul zaroor sahi yes
    👍
  agreement: >-
    ok ओके ठीक जी सहमत मंज़ूर theek thik ji
  "no": >-
    नहीं नही ना मत गलत असहमत nahi nahin nhi mat galat no 👎
  negation: >-
    नहीं नही नहि न ना मत बिना बगैर असहमत अस्वीकार नामंज़ूर नामंजूर nahi nahin nhi nai nahee na
    naa mat bina no not
  condition: >-
    लेकिन पर मगर परंतु परन्तु किंतु अगर यदि बशर्ते सिवाय अलावा छोड़कर सिर्फ सिर्फ़ केवल हालांकि
    बजाय वरना शर्त तभी lekin par magar agar yadi basharte siwaye alawa chhodkar sirf keval bajay
    warna tabhi but if
  number: >-
    शून्य दो तीन चार पाँच पांच छह छः सात आठ नौ दस ग्यारह बारह तेरह चौदह पंद्रह सोलह सत्रह अठारह
    उन्नीस बीस तीस चालीस पचास साठ सत्तर अस्सी नब्बे सौ हज़ार हजार लाख teen char chaar paanch
    panch chhah saat aath nau das gyarah barah terah chaudah pandrah solah satrah atharah unnis
    bees tees chalis pachas sattar assi nabbe sau hazar hazaar
  day: >-
    आज कल परसों सोमवार मंगलवार बुधवार गुरुवार बृहस्पतिवार शुक्रवार शनिवार रविवार इतवार aaj kal
    parso parson somvar mangalvar budhvar guruvar shukravar shanivar ravivar itvar
  filler: >-
    उम्म हम्म अरे मतलब यार भाई जी कृपया प्लीज़ प्लीज धन्यवाद शुक्रिया umm hmm arre matlab yaar
    bhai ji kripya please plz dhanyavad shukriya thanks
  preposition: >-
    में से को तक पर पे लिए के mein se ko tak par pe liye ke
  frequent: >-
    है हैं का की के को में से पर और मैं मुझे आप यह ये वो तो भी ही नहीं क्या एक था हो लिए मेरा कि
    hai ka ki ke ko mein se aur main mujhe kya nahi ho
  interrogative: >-
    कब कहाँ कहां कितना कितने कैसे कौन kab kahan kitna kitne kaise kaun
  # These are next to a personal name.
  title: >-
    श्री श्रीमती सुश्री
# The parts of dates and times that CLDR lacks, keyed by their word class.
value_phrases:
  relative_date: >-
    आज रात, वीकेंड
  deictic: >-
    इस, अगले, अगला, पिछले, is, agle, pichle
  connector: >-
    को, की, के, ko
  clock_word: >-
    बजे, baje
  clock_fraction: >-
    साढ़े, सवा, पौने, sadhe, sava, paune
phrases:
  acknowledgement: >-
    धन्यवाद, शुक्रिया, समझ गया, dhanyavad, shukriya, thanks
  conjunction: >-
    और, या, aur, ya
  rejection_after: >-
    नहीं, के बजाय, की जगह, के अलावा, छोड़कर, nahi, nahin, ke bajay, ki jagah, chhodkar
  rejection_gap: >-
    को, में, से, ko, mein, se
examples:
  affirm: |
    हाँ सही है
    हाँ ठीक है
    जी ज़रूर
    हाँ मंज़ूर है
    बिल्कुल कर दीजिए
    haan sahi hai
    haan bilkul
    main sehmat hu
    koi problem nahi
    bhej do
    ji zaroor
    theek hai kar dijiye
    हाँ
    हां
    हा
    हाँ।
    हाँ जी
    जी हाँ
    जी
    हाँ हाँ
    हांजी
    जी बिल्कुल
    ठीक है
    ठीक
    अच्छा ठीक है
    ओके
    बिल्कुल
    बिलकुल सही
    ज़रूर
    जरूर
    अवश्य
    बेशक
    सही
    सही है
    सब सही है
    एकदम सही
    आपने सही कहा
    यही है
    हाँ यही चाहिए
    जानकारी सही है
    पक्का
    हाँ पक्का
    मैं सहमत हूँ
    सहमत
    मंज़ूर है
    मुझे स्वीकार है
    मेरी सहमति है
    मैं पुष्टि करता हूँ
    मैं पुष्टि करती हूँ
    कन्फर्म
    कन्फर्म कर दो
    अनुमति है
    कर दो
    कर दीजिए
    हाँ कर दो
    बुक कर दो
    बुक कीजिए
    पैसे काट लो
    भेज दो
    आगे बढ़ो
    आगे बढ़िए
    चलो करते हैं
    चलेगा
    मेरे लिए ठीक है
    बढ़िया
    बहुत बढ़िया, कर दो
    अच्छा विचार है
    हाँ कृपया
    हाँ धन्यवाद
    जी, कर दीजिए शुक्रिया
    खुशी से
    ऐसा ही करो
    कोई बात नहीं, कर दो
    कोई दिक्कत नहीं
    कोई समस्या नहीं
    क्यों नहीं
    कोई आपत्ति नहीं
    कुछ बदलना नहीं है
    कोई गलती नहीं है
    कर दो ना
    हाँ ना
    हाँ भाई
    haan
    han
    haa
    ha
    haan ji
    hanji
    ji haan
    ji
    theek hai
    thik hai
    thik h
    ok
    ok ji
    okay kar do
    bilkul
    zaroor
    jarur
    sahi hai
    ekdum sahi
    pakka
    kar do
    kardo
    haan book kar do
    chalega
    manzoor hai
    confirm hai
    koi dikkat nahi
    kyu nahi
    haan please
    yes
    done
    sab sahi h
    kar do na
  negate: |
    नहीं, गलत है
    ज़रूरी नहीं, मत करो
    मुझे मंज़ूर नहीं है
    बिल्कुल मत कीजिए
    बिल्कुल गलत
    nahi galat hai
    main sehmat nahi hu
    mat bhejo
    ekdum galat
    pasand nahi
    hargiz nahi
    ji mat kijiye
    नहीं
    नही
    ना
    न
    नहीं।
    जी नहीं
    नहीं जी
    नहीं नहीं
    ना बाबा ना
    कभी नहीं
    बिल्कुल नहीं
    हरगिज़ नहीं
    कतई नहीं
    सवाल ही नहीं उठता
    नहीं धन्यवाद
    नहीं चाहिए
    ज़रूरत नहीं है
    शुक्रिया, नहीं चाहिए
    मन नहीं है
    इस बार नहीं
    गलत
    गलत है
    ग़लत
    सब गलत है
    सही नहीं है
    ठीक नहीं है
    ऐसा नहीं है
    यह नहीं
    आपने गलत समझा
    जानकारी गलत है
    मैं सहमत नहीं हूँ
    असहमत
    मंज़ूर नहीं
    नामंज़ूर
    अस्वीकार
    मुझे स्वीकार नहीं
    मैं पुष्टि नहीं करता
    अनुमति नहीं है
    मुझे आपत्ति है
    मेरी तरफ से मना है
    मत करो
    मत कीजिए
    बुक मत करो
    पैसे मत काटो
    मत भेजो
    कन्फर्म मत करना
    ऐसा न करें
    मैं पैसे नहीं दूँगा
    नहीं करना
    न ही करो तो अच्छा
    नहीं चलेगा
    मेरे लिए ठीक नहीं
    बेकार है
    बुरा विचार है
    पसंद नहीं आया
    मैंने इरादा बदल दिया
    मैंने हाँ नहीं कहा
    मैंने कब हाँ बोला
    बहुत महंगा है
    दिलचस्पी नहीं है
    हाँ नहीं चाहिए
    ठीक है, मत करो
    अच्छा रहने दो
    ओके, उसे भूल जाओ
    वाह, सब गलत कर दिया
    सही है, बहुत महंगा है
    हाँ, यह गलत है
    जी, ज़रूरत नहीं
    अरे नहीं
    नहीं, पता गलत है
    nahi
    nahin
    nhi
    nai
    na
    naa
    ji nahi
    nahi ji
    bilkul nahi
    kabhi nahi
    nahi chahiye
    nhi chahiye bhai
    galat
    galat hai
    sahi nahi hai
    thik nahi h
    mat karo
    book mat karna
    paise mat kato
    nahi chalega
    manzoor nahi
    zarurat nahi
    maine haan nahi bola
    haan mat karo
    ok nahi chahiye
    theek hai rehne do
    no
    no thanks
    mood badal gaya
    bahut mehnga hai
    confirm nahi karna
    are nahi yaar
  hedge: |
    शायद
    शायद हाँ
    हो सकता है
    लगता तो है
    शायद ठीक है
    पता नहीं
    पक्का नहीं
    मुझे यकीन नहीं
    कह नहीं सकता
    देखते हैं
    लगभग
    लगभग सही
    थोड़ा सही है
    आधा सही है
    कीमत पर निर्भर है
    हाँ भी और ना भी
    कुछ भी चलेगा शायद
    ठीक ही होगा
    याद नहीं
    दुविधा में हूँ
    हाँ लेकिन शुक्रवार नहीं
    मुफ़्त है तो ठीक है
    ठीक है पर तीन कर दो
    हाँ, पहले समय बदलो
    तारीख छोड़कर सब सही है
    मंज़ूर है बशर्ते रिफंड मिले
    अगर छूट मिले तो हाँ
    ठीक है मगर दूसरे कार्ड से
    हाँ पर नाम गलत है
    चलेगा, बस थोड़ा महंगा है
    हाँ, कल का कर दो
    ओके, सात की जगह आठ बजे
    सिर्फ पहला वाला कन्फर्म करो
    खिड़की वाली सीट हो तो कर दो
    हाँ, एक और जोड़ दो
    बुक करो लेकिन नाश्ते के बिना
    आज पहुँचे तभी
    सही है परंतु पता पुराना है
    पापा मानें तो ठीक है
    हाँ, फोन नंबर सुधार दो
    ठीक है पर हज़ार से ज़्यादा नहीं
    हाँ, आधे पैसे काटो
    बारिश न हो तो चलेगा
    सहमत हूँ पर एक शर्त है
    हाँ लेकिन
    shayad
    shayad haan
    ho sakta hai
    pata nahi
    pakka nahi
    sure nahi hu
    lagta to hai
    lagbhag sahi
    dekhte hain
    depend karta hai
    haan lekin friday nahi
    free hai to ok
    thik hai par teen kar do
    haan pehle time badlo
    date ke alawa sahi hai
    agar discount mile to haan
    ok but dusre card se
    haan magar naam galat hai
    haan kal ka kar do
    sirf pehla wala
    refund mile to chalega
    thik hi hoga
    keh nahi sakta
    haan par thoda late
    ok, address badal dena
  wait: |
    रुको
    रुकिए
    ज़रा रुको
    एक मिनट
    एक सेकंड
    ठहरो
    अभी नहीं
    बाद में
    सोचने दो
    सोचकर बताता हूँ
    देखकर बताती हूँ
    पहले चेक कर लूँ
    ठीक है एक मिनट
    हाँ रुको
    ओके ज़रा ठहरिए
    जल्दी मत करो
    अभी बुक मत करो
    घर पर पूछ लूँ
    थोड़ा समय दो
    कल बताऊँगा
    कार्ड ढूँढ रहा हूँ
    अभी तय नहीं किया
    ruko
    ek min
    ek sec
    abhi nahi
    baad mein
    sochne do
    haan ruko
    ok ek minute
    check karke batata hu
    wait karo
    thoda ruk jao
    thik hai sochta hu
    abhi aaya
  question: |
    क्या यह सही है
    सही है?
    पक्का?
    सच में?
    ठीक है?
    ओके?
    क्या आपको यकीन है
    सही है क्या
    कन्फर्म हुआ क्या
    क्या बुकिंग हो गई
    पैसे कट गए क्या
    क्या मैं हाँ बोलूँ
    हाँ कहूँ तो क्या होगा
    मना करूँ तो क्या होगा
    क्या सहमति ज़रूरी है
    मैं क्या कन्फर्म कर रहा हूँ
    कितने का है
    कुल कितना हुआ
    क्या यह मुफ़्त है
    कोई चार्ज है क्या
    क्या रद्द कर सकते हैं
    रिफंड मिलेगा क्या
    बाद में बदल सकता हूँ?
    क्या यह सुरक्षित है
    किस कार्ड से
    पैसे कब कटेंगे
    कितने बजे
    कौन सी तारीख
    कहाँ है
    किसके नाम पर
    कल का है ना?
    पचास यूरो, सही?
    और कोई विकल्प है
    अभी देना होगा क्या
    चलेगा क्या
    हाँ या ना
    कन्फर्म कैसे करूँ
    कितना समय लगेगा
    sahi hai kya
    pakka?
    sach me?
    ok?
    thik hai?
    confirm hua kya
    book ho gaya kya
    kya main haan bolu
    haan bolne par kya hoga
    kitne ka hai
    kitna lagega
    free hai kya
    cancel kar sakte hai kya
    safe hai kya
    kis card se
    kab tak aayega
    aap sure ho
    kal ka hai na?
    paise kat gaye kya
    chalega kya
    kya ye sahi hai
    refund milega kya
  stop: |
    बंद करो
    बंद कीजिए
    रोक दो
    इसे रोको
    रद्द करो
    रद्द
    कैंसल
    कैंसल कर दो
    सब रद्द कर दो
    छोड़ो
    जाने दो
    रहने दो
    भूल जाओ
    बस करो
    खत्म करो
    मुझे आगे नहीं बढ़ना
    बाहर निकलो
    और मत पूछो
    स्टॉप
    ठीक है कैंसल करो
    band karo
    rok do
    cancel
    cancel karo
    chhodo
    chodo yaar
    jane do
    rehne do
    bas karo
    aage nahi badhna
    stop
  follow_up: |
    क्यों
    ऐसा क्यों
    क्यों पूछ रहे हो
    इसकी ज़रूरत क्यों है
    मतलब?
    क्या मतलब
    समझाइए
    और बताओ
    विस्तार से बताइए
    समझ नहीं आया
    जी?
    जैसे?
    kyu
    kyon puch rahe ho
    matlab?
    kya matlab
    samjhao
    aur batao
    samajh nahi aaya
    kya bola
  repeat: |
    दोबारा कहिए
    क्या?
    क्या कहा?
    फिर से कहिए
    फिर से बोलो
    दोबारा बोलिए
    दोहराइए
    kya kaha?
    phir se bolo
    dobara bolo
    क्या
    क्या कहा
  greeting: |
    नमस्ते
    नमस्कार
    नमस्ते जी
    हेलो
    हाय
    प्रणाम
    सुप्रभात
    राम राम
    आदाब
    सत श्री अकाल
    शुभ संध्या
    कोई है
    कैसे हो
    namaste
    namaskar
    hello ji
    hi
    ram ram
    kaise ho
    good morning ji
  goodbye: |
    अलविदा
    बाय
    फिर मिलेंगे
    कल मिलते हैं
    चलता हूँ
    चलती हूँ
    शुभ रात्रि
    अपना ख्याल रखना
    खुदा हाफ़िज़
    टाटा
    धन्यवाद, बाय
    ठीक है बाय
    alvida
    bye
    phir milenge
    chalta hu
    ok bye
    tata
    khayal rakhna
    shubh ratri
  other: |
    हाहाहा
    ओहो
    हम्म
    thanks yaar
    मैं बहुत खुश हूँ
    मैं ठीक हूँ
    थक गया हूँ
    भूख लगी है
    आज मौसम अच्छा है
    बोर हो रहा हूँ
    सिर में दर्द है
    main theek hu
    mood badhiya hai
    neend aa rahi hai
    मुझे टिकट चाहिए
    मेरा पार्सल ट्रैक करो
    गाना बजाओ
    चुटकुला सुनाओ
    सात बजे का अलार्म लगा दो
    पासवर्ड भूल गया
    मेरा ऑर्डर कैंसल करो
    balance dikhao
    agent se baat karao
    recharge karna hai
    दिल्ली
    मुंबई से
    राहुल शर्मा
    मेरा नाम प्रिया है
    तीन लोग
    कल
    शुक्रवार शाम
    50
    do baje
    mera naam amit hai
    लाल
    बड़ा वाला
    नकद
    वो
    और
    मेरा
    asdf
    हाथी
    हांडी पनीर
    नाश्ता
    नाना जी
    जीरा
    मतदान
    पक्का मकान
    नहाना
    haathi
    nainital
    hanuman mandir
    naan
    matar paneer
    दोस्त ने कल हाँ कहा था
    कन्फर्मेशन मेल नहीं आया
    ओके बटन काम नहीं कर रहा
    इंटरनेट नहीं चल रहा
    वह हमेशा ना कहता है
    मेरे पास बिल्ली है
    मैं छात्र हूँ
    office me hu
    otp nahi aaya
    pankha theek karwana hai
  courtesy: |
    धन्यवाद
    बहुत धन्यवाद
    शुक्रिया
    कृपया
    माफ़ कीजिए
    dhanyavad
    shukriya
    thanks
    thank you
    please
    🙂
    😊
    🙏
