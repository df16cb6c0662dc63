"""The words in an object's name that could name a room, and those that never do."""

import re
import unicodedata

MOST_LETTERS = 60
# What programs call new things, what a part of a building is and what it is made of.
_FILLER = frozenset(
    """
    cube plane box cylinder circle sphere grid mesh object obj empty node root rootnode group grp
    collection scene model geo geom geometry shape surface poly polysurface pcube pplane brush csg
    default untitled new copy instance inst clone prefab static sm bp lod col collision gltf fbx glb
    sketchfab material mat mtl texture tex baked bake lightmap combined merged level map layer env
    environment architecture structure building blockout part piece module modular kit zone volume
    floor floors flooring ground slab wall walls ceiling roof trim base tile tiles carpet rug parquet
    wood wooden concrete plaster marble laminate label marker locator null dummy
    würfel ebene leer sammlung objekt boden fußboden wand wände sol mur murs plan vide objet
    cubo plano vacío colección objeto suelo piso pared paredes pavimento parete piano vloer
    куб плоскость пустышка коллекция объект пол стена стены 바닥 벽 큐브 평면 أرضية
    """.split()  # noqa: SIM905
)
_FILLER_UNSPACED = re.compile(
    "立方体|平面|コレクション|エンプティ|集合|空物体|地板|地面|[の的]?[床壁墙牆]$"
)
# Things that are in a room, or that an engine puts there.
_THING = re.compile(
    r"\b(spawn|player|start|camera|cam|target|light|lamp|sun|probe|audio|sound|trigger|waypoint"
    r"|pivot|origin|anchor|socket|pickup|enemy|npc|door|window|sign|chair|table|bench|sofa|bed"
    r"|plant|prop|stair|ramp|column|pillar|ifc\w*)s?\b"
)
_ROOM = re.compile(
    r"(room|hall|hallway|saal|raum|zimmer|zaal|kamer|kabinett)\b"
    r"|\b(gallery|lobby|foyer|atrium|corridor|concourse|landing|lounge|kitchen|office|studio|shop"
    r"|caf[eé]|court|courtyard|wing|chamber|vestibule|rotunda|salon|salle|sala|salón|galerie"
    r"|galer[ií]a|galleria|stanza|halle|flur|зал|комната|галерея|фойе|αίθουσα|قاعة|غرفة|אולם|חדר"
    r"|कक्ष)\b|[室厅廳館馆間间廊堂]|ホール|ギャラリー|ロビー|전시실|로비|ห้อง"
)


def tidied(name: str) -> str:
    """`SM_RedRoom_Floor.003` as "Red Room". Empty if nothing in it could name a room."""
    name = re.sub(r"(\.\d{3,}|#\d+| \(\d+\))+$", "", unicodedata.normalize("NFC", name))
    name = re.sub(r"(?i)(?<![a-z])(lod\d+|\d+(x\d+)+m?)|[0-9a-f-]{12,}", " ", name)
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z]|[A-Z]\b|\d)", " ", _FILLER_UNSPACED.sub(" ", name))
    words = re.split(r"[\s_|/\\]+|(?<=\w)[.:](?=\w)", name)
    kept = " ".join(word for word in words if word.casefold().strip("-") not in _FILLER)
    kept = kept.strip(" -:.,")
    has_word = re.search(r"[^\W\d]{3}", kept) or not kept.isascii()
    if not has_word or kept.casefold() == "room" or _THING.search(kept.casefold()):
        return ""
    return (kept[0].upper() + kept[1:])[:MOST_LETTERS] if kept.isprintable() else ""


def is_room_name(name: str) -> bool:
    """Whether a tidied name says that it is a room's, as "Sala 3" and "第一展厅" do."""
    return bool(_ROOM.search(name.casefold()))
