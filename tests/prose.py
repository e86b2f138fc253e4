"""Seeded prose in a few languages, made of clauses that combine freely."""

import random

_CLAUSES = {
    "en": (
        "the keeper of the harbour|our oldest pilot|a sailor from the north|the owner of this boat",
        "checks the {} before the tide turns|has mended the {} with his own hands"
        "|will pour some oil on the {} again|showed the {} to her son",
        "when the wind is calm|because the winter was so hard|although nobody had asked for it",
    ),
    "fr": (
        "le gardien du port|notre plus vieux pilote|un marin venu du nord|la patronne de ce bateau",
        "vérifie le {} avant que la marée ne tourne|a réparé le {} de ses propres mains"
        "|garde toujours le {} pour son équipage|montre le {} à son fils",
        "quand le vent est calme|parce que l'hiver était très dur|bien que personne ne le demande",
    ),
    "hr": (
        "čuvar naše luke|najstariji peljar u gradu|mornar koji je došao sa sjevera|vlasnik broda",
        "provjerava {} prije nego što dođe plima|popravio je {} svojim rukama"
        "|uvijek čuva {} za svoju posadu|pokazuje {} svojemu sinu",
        "kada je vjetar miran|jer je zima bila vrlo teška|iako to nitko nije tražio",
    ),
}
THINGS = {
    "en": ["fairlead", "gudgeon", "rope", "anchor"],
    "fr": ["guindeau", "gouvernail", "cabestan", "cordage"],
    "hr": ["kormilo", "sidro", "jedro", "vitlo"],
}


def prose(language, sentences, seed=0):
    """One sentence on each line."""
    choose = random.Random(seed).choice
    parts = [clauses.split("|") for clauses in _CLAUSES[language]]
    lines = (
        " ".join(map(choose, parts)).format(choose(THINGS[language])) for _ in range(sentences)
    )
    return "".join(f"{line.capitalize()}.\n" for line in lines)
