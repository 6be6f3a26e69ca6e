# Model-written phrases of the simulated user. No model is trained on them.
# A correction is a template for a new value. An unclear yes does not give consent.
ar:
  corrections: ["نعم، لكن {}", "لا، {}", "أقصد {}"]
  unclear_yeses: [نعم، إذا وافق مديري, نعم، لكن ليس الآن, نعم ربما، ما زلت أفكر]
de:
  corrections: ["ja, aber {}", "nein, {}", "ich meinte {}"]
  unclear_yeses: ["ja, falls meine Chefin zustimmt", "ja, aber noch nicht jetzt", "ja, vielleicht, ich überlege noch"]
en:
  corrections: ["yes, but {}", "no, {}", "sorry, I meant {}"]
  unclear_yeses: ["yes, if my manager agrees", "yes, but not just yet", "yes, maybe, I am still deciding"]
es:
  corrections: ["sí, pero {}", "no, {}", "perdón, quise decir {}"]
  unclear_yeses: ["sí, si mi jefa está de acuerdo", "sí, pero todavía no", "sí, quizás, aún lo estoy pensando"]
fr:
  corrections: ["oui, mais {}", "non, {}", "pardon, je voulais dire {}"]
  unclear_yeses: ["oui, si ma responsable est d'accord", "oui, mais pas tout de suite", "oui, peut-être, j'hésite encore"]
hi:
  corrections: ["हाँ, लेकिन {}", "नहीं, {}", "मेरा मतलब था {}"]
  unclear_yeses: ["हाँ, अगर मेरे मैनेजर मान जाएँ", "हाँ, लेकिन अभी नहीं", "हाँ, शायद, मैं अभी सोच रहा हूँ"]
id:
  corrections: ["ya, tapi {}", "bukan, {}", "maaf, maksud saya {}"]
  unclear_yeses: ["ya, kalau atasan saya setuju", "ya, tapi jangan sekarang", "ya, mungkin, saya masih berpikir"]
it:
  corrections: ["sì, ma {}", "no, {}", "scusa, intendevo {}"]
  unclear_yeses: ["sì, se il mio capo è d'accordo", "sì, ma non ancora", "sì, forse, ci sto ancora pensando"]
ja:
  corrections: ["はい、でも{}で", "いいえ、{}です", "すみません、{}の間違いです"]
  unclear_yeses: [はい、上司が同意すればですが, はい、でも今はまだです, はい、たぶん、まだ迷っています]
nl:
  corrections: ["ja, maar {}", "nee, {}", "sorry, ik bedoelde {}"]
  unclear_yeses: ["ja, als mijn baas akkoord gaat", "ja, maar nu nog niet", "ja, misschien, ik twijfel nog"]
pt:
  corrections: ["sim, mas {}", "não, {}", "desculpe, quis dizer {}"]
  unclear_yeses: ["sim, se a minha chefe concordar", "sim, mas ainda não", "sim, talvez, ainda estou pensando"]
ru:
  corrections: ["да, но {}", "нет, {}", "извините, я имел в виду {}"]
  unclear_yeses: ["да, если начальник согласится", "да, но пока не надо", "да, возможно, я ещё думаю"]
tr:
  corrections: ["evet ama {}", "hayır, {}", "pardon, {} demek istedim"]
  unclear_yeses: ["evet, müdürüm onaylarsa", "evet ama henüz değil", "evet, belki, hâlâ düşünüyorum"]
vi:
  corrections: ["vâng, nhưng {}", "không, {}", "xin lỗi, ý tôi là {}"]
  unclear_yeses: ["vâng, nếu sếp tôi đồng ý", "vâng, nhưng chưa phải bây giờ", "vâng, có lẽ, tôi vẫn đang suy nghĩ"]
zh:
  corrections: ["好的，不过要{}", "不对，是{}", "抱歉，我是说{}"]
  unclear_yeses: [好的，如果我的经理同意的话, 好的，不过现在先不要, 好吧，也许吧，我还在考虑]
