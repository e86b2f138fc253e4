import json
import random

import numpy as np
import pytest

import rarevec
from rarevec import InferenceSettings, Inferrer, ReadOptions, TrainingSettings, Vectors
from rarevec.text.language import get_language, known_languages

CHINESE = ReadOptions(language="zh")
SIMPLIFIED, TRADITIONAL = "医生用华法林治疗血栓，检查IL-6。", "醫生用華法林治療血栓，檢查ＩＬ-６。"
MEDICINE, MUSIC = ["医生", "药物", "血液", "治疗", "医院"], ["音乐", "钢琴", "歌曲", "乐队", "专辑"]


@pytest.fixture
def source(write):
    documents = [
        {"title": "藥物 治療", "text": "醫院的醫生用佐維克治療血液。"},
        {"title": "药物的定义", "text": "佐维克斯和佐维克都是药物。"},
        {"title": "药物与医院", "text": "他说佐维克人有血液。"},
        {"title": "钢琴", "text": "乐队的歌曲。"},
    ]
    path = write("zh.jsonl", "\n".join(map(json.dumps, documents)))
    return rarevec.open_source(path, options=CHINESE)


def base(words):
    random = np.random.default_rng(0)
    return Vectors(words, random.normal(size=(10, 24)) + np.repeat(2 * np.eye(2, 24) * 4, 5, 0))


def test_both_scripts_give_the_same_words():
    tokenize = get_language("zh-TW").tokenize
    assert tokenize(TRADITIONAL) == tokenize(SIMPLIFIED)
    assert {"医生", "治疗", "血栓", "il-6"} <= set(tokenize(SIMPLIFIED))


def test_japanese_keeps_its_own_characters():
    assert get_language("ja").tokenize("東京 図書館") == ["東京", "図書館"]


@pytest.mark.parametrize("language", known_languages(), ids=lambda language: language.code)
def test_listed_words_are_spelled_as_their_tokens_are(language):
    assert get_language("en").noise_words <= language.noise_words
    for word in language.stop_words | language.noise_words:
        assert language.normalise(word) == word
        assert language.code == "zh" or language.tokenize(word) == [word]


def test_the_index_finds_a_word_in_either_script_however_it_was_segmented(source, monitor):
    for word in ("佐维克", "佐維克"):
        titles = {hit.title for hit in source.search(word, 9, monitor)}
        assert titles == {"藥物 治療", "药物的定义", "药物与医院"}
    assert source.search("克维", 9, monitor) == []


def test_training_learns_one_vector_for_both_scripts(write):
    chance = random.Random(0)
    traditional = ["醫生", "藥物", "血液", "治療", "醫院"]
    lines = [
        "，".join(chance.choices(topic, k=8)) for topic in [MEDICINE, traditional, MUSIC] * 150
    ]
    path = write("zh.txt", "\n".join(lines))
    vectors = rarevec.train(path, TrainingSettings(dim=16, sample=0, threads=1), options=CHINESE)
    assert "醫生" not in vectors.words
    assert vectors.similarity("醫生", "药物") > vectors.similarity("醫生", "钢琴") + 0.3


@pytest.mark.parametrize("method", ["fine", "fused"])
@pytest.mark.parametrize("medicine", [MEDICINE, ["醫生", "藥物", "血液", "治療", "醫院"]])
def test_inference_works_across_scripts(source, method, medicine):
    vectors = base(medicine + MUSIC)
    inferrer = Inferrer(vectors, [source], InferenceSettings(method=method, language="zh"))
    first, second = inferrer.infer_all(["佐維克", "佐维克"])
    assert np.allclose(first.vector, second.vector)
    assert vectors.most_similar(first.vector, 1)[0][0] in medicine
    assert (first.related[0].word, first.related[0].titles) == ("药物", 2)
    assert [read.dropped for read in first.hits if read.dropped] == ["has the noise word “定义”"]


def test_the_users_own_stop_and_noise_words_replace_the_languages(source):
    settings = InferenceSettings(language="zh", stop_words={"藥物"}, noise_words={"醫院"})
    found = Inferrer(base(MEDICINE + MUSIC), [source], settings).infer("佐维克")
    assert [read.hit.title for read in found.hits if read.dropped] == ["药物与医院"]
    assert [each.word for each in found.related] == ["治疗"]
    assert all("药物" not in share.words for share in found.shares)


def test_chinese_evidence_under_another_language_is_pointed_out(source, monitor):
    Inferrer(base(MEDICINE + MUSIC), [source]).infer("佐维克", monitor=monitor)
    assert (monitor.warnings[0].settings, monitor.warnings[0].choices) == (("language",), ("zh",))
