"""The phrases of Spanish meetings, formal and informal, from Spain and the Americas."""

from segkit_plugins.languages.phrases import phrases

_UNACCENTED = str.maketrans("áéíóú", "aeiou")


def _spellings(patterns: str) -> tuple[str, ...]:
    """Each phrase with its accents and, as people often type it, without."""
    found = phrases(patterns)
    return tuple(dict.fromkeys([*found, *(phrase.translate(_UNACCENTED) for phrase in found)]))


FILLERS = frozenset(
    _spellings("""
        ah|ajá|ay|eh|ehh|ehm|em|emm|hm|hmm|mhm|mm|mmm|oh|uf|ujú|uy|ja|jaja
        bueno|claro|dale|digamos|ok|okay|okey|órale|osea|oye|pues|sí|vale|venga
        adiós|chao|chau|gracias|hola|perdón
    """)
)

CUE_PHRASES = _spellings("""
    bueno; bien; muy bien; vale; venga; ok; okay; listo; entonces; pues; ahora; a ver; en fin
    a continuación; seguidamente; pasamos; pasemos; continuamos; seguimos; sigamos; vamos
    empezamos; comenzamos; siguiente; por último; por cierto; otra cosa; otro tema
""")

# The roles are those of English, so the weights that a model learned there carry over.
TRANSITIONS = {
    "move": _spellings("""
        pasamos|pasemos|pasando|pasaremos ahora? a|al; vamos|voy a pasar; podemos pasar
        continuamos|continuemos|seguimos|sigamos ahora? con; vamos|vayamos ahora? con|al
        siguiente|próximo|último|otro|nuevo punto|tema|asunto; siguiente|última pregunta|cuestión
        primer|segundo|tercer|cuarto|quinto punto|tema|asunto; punto|tema|asunto|pregunta siguiente
        punto número|primero|segundo|tercero|cuarto|quinto; lo siguiente es; a continuación
        cambiando|cambiamos|cambiemos|cambiar|cambio de tema|asunto|tercio; seguidamente
        nos lleva a|al; entramos ahora? en; por último; para terminar|acabar|cerrar; y finalmente
        en otro orden de; ahora toca|vamos|viene
    """),
    "announce": _spellings("""
        vamos|voy a hablar|ver|tratar|revisar|empezar|comenzar|presentar|debatir|abordar|repasar
        quería|quiero|quisiera|gustaría hablar|comentar|plantear|mencionar|compartir|presentar
        hablemos|veamos|empecemos|comencemos|empezamos|comenzamos|arrancamos|procedemos
        para empezar|comenzar; antes de seguir|continuar|pasar|nada; otra cosa|cuestión
        una cosa más; una última cosa; por cierto; hablando de|del; en cuanto a|al
        respecto a|al|de|del; en relación con; qué hay|pasa de|con; cuéntanos|cuéntenos
        se abre|reanuda la sesión
    """),
    "agenda": _spellings("""
        orden del día; agenda; punto; puntos; tema; temas; asunto; asuntos; acta; informe
        presentación; novedades; actualización; aviso; avisos; ruegos y preguntas; resumen
        en la|mi lista; moción; dictamen
    """),
    "invite": _spellings("""
        tiene|tienes|cedo|doy|paso|damos|toma la palabra; adelante; cuando quieras|quiera|guste
        te|le toca; tu|su turno; quieres|quiere|puedes|puede|podrías empezar|contarnos|explicarnos
        nos cuentas|explicas|presentas; quién quiere|empieza|sigue; alguien quiere
        comparto|compartir mi|la? pantalla; bienvenido|bienvenida|bienvenidos|bienvenidas
    """),
    "wrap": _spellings("""
        algo|alguien|nada|nadie más; alguna otra? pregunta|duda|objeción|observación
        algún otro? comentario; más preguntas|dudas|comentarios; si no hay; eso es|sería|era todo
        por mi parte; con esto; lo dejamos; quedamos así|en; por ahora; en fin; en resumen
        queda|quedan aprobado|aprobada|aprobados|aprobadas|rechazado|rechazada|pendiente
        damos por; cerramos|terminamos|concluimos; ya está; me parece bien; he dicho
    """),
    "thanks": _spellings(
        "gracias; genial; perfecto; estupendo; excelente; fenomenal; muy bien; de acuerdo"
    ),
}
