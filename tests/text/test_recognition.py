import pytest

from rarevec.downloads.catalogue import item_named
from rarevec.errors import SettingError
from rarevec.text.recognition import recognise_language

TEXTS = {
    "en": "The password is checked whenever it is changed, and must not be too short.",
    "de": "Das Kennwort wird auch dann geprüft, wenn Sie es ändern. Es darf nicht zu kurz sein.",
    "fr": "Le mot de passe est vérifié à chaque changement, et il ne doit pas être trop court.",
    "nl": "Het wachtwoord wordt gecontroleerd als u het wijzigt. Het mag niet te kort zijn. " * 9,
    "es": "La contraseña se comprueba cada vez que se cambia, y no debe ser demasiado corta.",
    "it": "La password viene controllata a ogni modifica, e perciò non deve essere troppo corta.",
    "pt": "A senha é verificada sempre que você a altera, e não pode ser muito curta.",
    "ru": "Пароль проверяется при каждом изменении и не должен быть слишком коротким.",
    "zh": "每次更改密码时都会进行检查，密码不能太短，也不能和以前的相同。",
    "ja": "パスワードは変更するたびに確認されます。短すぎてはいけません。",
}


@pytest.mark.parametrize("code", TEXTS)
def test_prose(code):
    assert recognise_language([TEXTS[code]]) == code


def test_the_main_language_wins_over_an_opening_in_another():
    assert recognise_language([TEXTS["en"]] * 10 + [TEXTS["de"]] * 40) == "de"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "12 14 16 18",
        "0x1f 0x2e 0x3d\n" * 50,
        "warfarin, heparin",
        "Baret barep barut barop belit barip belep barup belet barot.\n" * 50,
        "latte macchiato\ncappuccino grande\nespresso",
    ],
)
def test_what_is_not_prose_has_no_other_language(text):
    assert recognise_language([text]) in (None, "en")


def test_fasttext_has_vectors_for_a_recognised_language():
    assert item_named("fasttext-crawl-nl-300").url.endswith("/vectors-crawl/cc.nl.300.vec.gz")
    with pytest.raises(SettingError, match="no download"):
        item_named("fasttext-crawl-qq-300")
