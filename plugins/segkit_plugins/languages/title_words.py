"""The words that build titles in each language; see `Language.title_words`."""

from collections.abc import Mapping
from functools import cache

from segkit_plugins.languages.phrases import phrases

# The word for "and", and the titles of an introduction, a closing and a round of questions.
_STOCK = {
    "ca": "i Introducció Cloenda Preguntes",
    "cs": "a Úvod Závěr Dotazy",
    "da": "og Indledning Afslutning Spørgsmål",
    "de": "und Einleitung Abschluss Fragen",
    "el": "και Εισαγωγή Κλείσιμο Ερωτήσεις",
    "en": "and Introduction Closing Questions",
    "es": "y Introducción Cierre Preguntas",
    "fi": "ja Johdanto Lopetus Kysymykset",
    "fr": "et Introduction Conclusion Questions",
    "hu": "és Bevezetés Zárás Kérdések",
    "id": "dan Pembukaan Penutup Pertanyaan",
    "it": "e Introduzione Conclusione Domande",
    "nl": "en Inleiding Afsluiting Vragen",
    "no": "og Innledning Avslutning Spørsmål",
    "pl": "i Wprowadzenie Zakończenie Pytania",
    "pt": "e Introdução Encerramento Perguntas",
    "ro": "și Introducere Încheiere Întrebări",
    "ru": "и Вступление Заключение Вопросы",
    "sv": "och Inledning Avslutning Frågor",
    "tr": "ve Giriş Kapanış Sorular",
    "zh": "和 开场 结束语 问答",
}

_PATTERNS = {
    "en": {
        "link": "of|for|in|on|with|versus|vs",
        "article": "the|a|an",
        "heading": """
            intro|introductions|outro|opening|welcome|conclusion|conclusions|wrap|wrapping|summary
            recap|overview|outline|background|remarks|thoughts|final|discussion|discussions|open
            update|updates|status|announcements|q|qa|question|aob|business|misc|miscellaneous
            agenda|item|items|topics|general|continued|episode|part|chat|chitchat
        """,
        "determiner": "this|last|next|past|every|each|our|your|my|their|one|first|twentieth|per",
        "announce": "about|next|onto|regarding|discuss|called|speaking|what|what's|how|why",
        "move": "next|move|moving|onto|let's|switch|switching|topic|item|agenda|lastly|finally",
        "vague": """
            agenda|discussion|discussions|points|items|topics|subject|overview|slide|slides|update
            updates|progress|guest|episode|podcast|gears|note|ways|concept|bits|parts|piece|pieces
            kinds|types|sorts|lots|ton|tons|amount|rest|regards|course|chat|conversation|screen|link
            context|detail|details|aspect|aspects|situation|area|areas|reasons|examples|status|team
            form|goal|variety|proponent|metre|metres|miles|quid|bucks|fortnight|thirds|loads|dozen
            issues|problems|cases|beginning|middle|top|bottom|meantime|night|weekend|seconds|thought
            meeting|session|presentation|section|job|opinion|perspective|line|page|video|world|life
            mondays|tuesdays|wednesdays|thursdays|fridays|saturdays|sundays|happening|remarks
            january|february|march|april|june|july|august|september|october|november|december
            version|number|twentieth|thirtieth
        """,
        "pronoun": "he|he's|his|him|she|she's|her",
        "reporting": "says|said|writes|wrote|thinks|describes|explains|mentioned|asked|asks",
        "address": "thanks|hi|hey|hello|mr|mrs|ms|dr|morning|sorry",
        "courtesy": """
            morning|afternoon|goodbye|cheers|please|welcome|everybody|folks|guys|mr|mrs|ms|sir|madam
            today's|tomorrow's|yesterday's|week's|year's|everybody's|everyone's|people's|somebody's
            today|tomorrow|yesterday|tonight|blah|et|cetera|etc|gosh|dude|shit|fuck|fucking|damn|mute
        """,
        "greeting": """
            hello|hi|welcome; hey everyone|everybody|folks|guys|there|all; we're|are live|recording
            good? morning|afternoon everyone|everybody|all; good morning|afternoon|evening
            hear me|you|us; on mute; my name; get started; how are you; how's it going
            in this video|episode|talk; thanks|you for coming|joining; introduce myself|yourself
        """,
        "farewell": """
            bye|goodbye; see you; take care; that's it|all; wrap|wraps|wrapping it|this|things? up
            thanks|you for watching|listening|joining|coming|having; until next; adjourned
            thanks|you everyone|everybody|all; have a good|great|nice; stop|end the? recording
            we're done; subscribe; in conclusion|summary; to conclude|summarize|summarise
            thank you very|so much; next video|episode
        """,
        "asking": """
            any|take|some|for|audience|answer|few|your questions; q a; q and a; questions from
        """,
    },
    "es": {
        "link": "de|del|en|para|contra",
        "article": "el|la|los|las|un|una|del|al|su|sus|este|esta|nuestro|nuestra",
        "adjective": """
            al|ales|ico|ica|icos|icas|ivo|iva|ivos|ivas|rio|ria|rios|rias|ble|bles|ado|ada|ados|adas
            nte|ntes|oso|osa|osos|osas|ano|ana|anos|anas|eo|ea|eos|eas
        """,
        "verb": "ar|er|ir|arse|erse|irse|arlo|erlo|mos",
        "announce": "sobre|tema|punto|hablar|relativa|acerca|siguiente|qué",
        "move": "pasamos|continuamos|siguiente|punto|seguimos",
        "vague": "parte|caso|forma|tipo|momento|tiempo|gente|verdad|número|opinión|intervención",
        "address": "señor|señora|don|doña|sr|sra|hola",
        "courtesy": """
            señor|señora|señores|señoras|señoría|señorías|don|doña|gracias|hola|favor|palabra|vez
            día|días|tardes|año|años|cosa|tema|pregunta|presidenta|presidente|diputado|diputada
        """,
        "greeting": "hola|bienvenidos|bienvenidas; buenos días; buenas tardes|noches; se abre",
        "farewell": "adiós; hasta luego|pronto|mañana; se levanta; gracias a todos; nos vemos",
        "asking": "alguna pregunta|duda; ruegos y preguntas; turno de preguntas",
    },
    "fr": {
        "link": "de|d|du|des|en|sur",
        "article": "le|la|l|les|un|une|du|des|au|aux|cette|ces|notre|nos|votre|vos|son|sa|ses",
        "adjective": """
            al|ale|aux|ales|ique|iques|if|ive|ifs|ives|aire|aires|ble|bles|el|elle|els|elles|eux
            euse|ien|ienne|éen|éenne|ais|aise|ic|ics|ée|ées
        """,
        "verb": "er|ir|dre|ttre|ez|ait|aient",
        "announce": "sur|sujet|thème|question|parler|parle|parlons|passe|passons|aborder|propos",
        "move": "passe|passons|maintenant|thème|sujet|prochain|suivant",
        "vague": """
            partie|matière|nombre|cas|façon|temps|point|jour|débat|émission|problème|réponse|propos
            grand|grande|petit|petite|dernière|derniers|autres|moins|chapitre|occasion|occasions
        """,
        "address": "monsieur|madame|merci|bonjour|bonsoir",
        "courtesy": """
            monsieur|madame|messieurs|merci|bonjour|bonsoir|euh|chose|choses|fois|question|questions
            sujet|sujets|an|ans|gens|moment|heure|soir|instant|mot|minute|minutes|faire|dire|thème
        """,
        "greeting": "bonjour|bonsoir|bienvenue|salut",
        "farewell": "au revoir; à bientôt|demain; merci à tous; bonne soirée|journée; conclusion",
        "asking": "vos questions; questions du public",
    },
    "de": {
        "link": "des|der|für|im|in|von|zur|zum",
        "article": "der|die|das|den|dem|des|ein|eine|einen|einem|einer|im|zum|zur|vom",
        "announce": "über|thema|punkt|tagesordnungspunkt|nächste|nächsten|nächster",
        "move": "nächste|nächsten|nächster|tagesordnungspunkt|punkt|thema",
        "address": "herr|herrn|frau|danke|hallo",
        "courtesy": """
            herr|herrn|herren|frau|damen|dank|hallo|äh|ähm|morgen|thema|punkt|frage|sache|beispiel
        """,
        "greeting": "hallo|willkommen|begrüße; guten morgen|tag|abend",
        "farewell": "tschüss|wiedersehen|wiederhören; bis bald|dann|morgen; schönen tag|abend",
        "asking": "noch|es|ihre|eure fragen; erste frage",
    },
    "it": {
        "link": "di|del|della|dell|dei|delle|degli|per",
        "article": "il|lo|la|l|i|gli|le|un|una|del|della|dell|dei|delle|degli|al|alla|nel|sul",
        "adjective": "ale|ali|ico|ica|ici|iche|ivo|iva|ivi|ive|rio|ria|bile|bili",
        "verb": "are|ere|ire|iamo|rsi",
        "announce": "su|sul|sulla|tema|punto|parlare|parliamo|passiamo",
        "address": "signor|signora|grazie|ciao",
        "courtesy": "signor|signore|signora|grazie|ciao|buongiorno|cosa|cose|volta|tema|punto",
        "greeting": "buongiorno|buonasera|benvenuti|ciao",
        "farewell": "arrivederci; a presto; alla prossima; grazie a tutti",
    },
    "pt": {
        "link": "de|do|da|dos|das|em|para",
        "article": "o|a|os|as|um|uma|do|da|dos|das|no|na|nos|nas|ao|pelo|pela",
        "adjective": "al|ais|ico|ica|icos|icas|ivo|iva|ivos|ivas|rio|ria|vel|veis",
        "verb": "ar|er|ir|mos",
        "announce": "sobre|tema|ponto|assunto|falar|próximo",
        "address": "senhor|senhora|obrigado|obrigada|olá",
        "courtesy": "senhor|senhora|obrigado|obrigada|olá|gente|coisa|coisas|vez|dia|tema|ponto",
        "greeting": "olá|oi; bom dia; boa tarde|noite; bem vindos",
        "farewell": "tchau|adeus; até logo|breve|amanhã; obrigado|obrigada a todos",
    },
    "nl": {
        "link": "van|voor|in",
        "article": "de|het|een|onze|deze",
        "announce": "over|onderwerp|punt|agendapunt|volgende",
        "address": "heer|meneer|mevrouw|hallo",
        "courtesy": "heer|meneer|mevrouw|dank|hallo|beetje|keer|punt|vraag|onderwerp",
        "greeting": "hallo|welkom|goedemorgen|goedemiddag|goedenavond",
        "farewell": "doei; tot ziens|morgen; fijne dag|avond",
    },
    "zh": {
        "link": "的",
        "move": "接下来|下面|下一个|话题|请问",
        "announce": "关于|话题|主题|问题|讨论|分享|介绍|谈谈|请问|如何|怎么",
        "courtesy": """
            老师|教授|先生|女士|嘉宾|主持人|各位|问题|话题|时候|方面|时间|地方|过程|角度|观点|情况
            ok|okay|yeah|整个|谈谈|聊聊|接下来|您好|精彩|明白|相关|专家|朋友|同学|总结|刚刚|谢谢您|有点|样子
        """,
        "greeting": "欢迎|大家好; 大家 好",
        "farewell": "再见|结束|到此结束",
    },
}


@cache
def title_words(code: str) -> Mapping[str, tuple[str, ...]]:
    """The lists for an ISO 639-1 language code, by role. Some languages have none."""
    roles = ("and", "introduction", "closing", "questions")
    stock = zip(roles, _STOCK.get(code, "").split(), strict=False)
    listed = {role: phrases(patterns) for role, patterns in _PATTERNS.get(code, {}).items()}
    return {role: (word,) for role, word in stock} | listed
