"""A sentence or two in each of several languages, with the encodings that they were saved in."""

_TEXTS = {
    "The naïve otter swims past the café.": ["cp1252"],
    "La loutre nage près du moulin, où le héron guette déjà sa proie.": ["cp1252", "mac-roman"],
    "Wydra płynie wzdłuż brzegu, a śpiąca czapla wciąż stoi wśród źdźbeł.": ["cp1250", "iso8859-2"],
    "Vydra plave přes řeku a šedá volavka už čeká v rákosí.": ["cp1250", "iso8859-2"],
    "Η βίδρα κολυμπά στο ποτάμι και ο ερωδιός περιμένει στην όχθη.": ["cp1253", "iso8859-7"],
    "Su samuru ırmağın kıyısında yüzüyor, balıkçıl ise sazlıkta güneşi bekliyor.": ["cp1254"],
    "Выдра плывёт мимо ивы, а цапля ждёт у болота.": ["cp1251", "koi8-r", "cp866"],
    "يسبح ثعلب الماء في النهر وينتظر الطائر على الضفة.": ["cp1256"],
    "我们今天在学校学习中国的历史和文化。": ["gb18030"],
    "水獺在河裡游泳，我們在岸邊看著牠們。": ["big5"],
    "カワウソは川を泳ぎ、サギは岸で待っています。": ["cp932", "euc-jp"],
    "수달은 강에서 헤엄치고 왜가리는 물가에서 기다립니다.": ["cp949"],
}
OLDER_TEXTS = [
    (encoding, f"{text}\n") for text, encodings in _TEXTS.items() for encoding in encodings
]
